"""What every command shares."""

import subprocess
import sys

import pytest

from alphasheet.cli import main

# Ctrl-C arrives while a module is being imported, which is most of a command's start-up.
INTERRUPTED = """
import sys
class Interrupt:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupt())
from alphasheet.cli import main
sys.exit(main(["report", "--example"]))
"""


@pytest.mark.parametrize("module", ["alphasheet.errors", "numpy"])
def test_ctrl_c_at_start_up_gives_no_traceback(module):
    done = subprocess.run([sys.executable, "-c", INTERRUPTED, module], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "alphasheet: stopped.\n")


def test_a_refusal_sends_no_escape_code_to_the_terminal(tmp_path, capsys):
    path = tmp_path / "quiz.csv"
    rows = [f"Pupil {i},{i % 3},{i % 4},{i % 5}" for i in range(12)]
    path.write_text("\n".join(["Name,Q1,Q2,Q3", *rows, "Pupil 12,1,\x1b[2Jx,2"]), encoding="utf-8")
    assert main(["report", str(path)]) == 1
    message = capsys.readouterr().err
    assert "C14" in message
    assert "\x1b" not in message
