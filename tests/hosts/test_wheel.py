"""The wheel: complete outside the checkout, and able to compute under Pyodide.

The Pyodide test needs node, and ALPHASHEET_PYODIDE set to a folder prepared with:

    npm install pyodide@314
    pip download --no-deps --only-binary :all: --python-version 3.14 \
        --platform pyemscripten_2026_0_wasm32 numpy micropip
"""

import json
import os
import subprocess
import sys
import zipfile
from importlib.metadata import Distribution
from importlib.util import find_spec
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from alphasheet.formulas.table import FUNCTIONS, evaluate
from alphasheet.hosts.excel.build import build
from tests.hosts.windows import example_arguments

ROOT = Path(__file__).parents[2]
CALLS = {name: example_arguments(function) for name, function in FUNCTIONS.items()}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source distribution."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "-n", "-o", folder, ROOT], check=True, capture_output=True)
    (path,) = folder.glob("*-py3-none-any.whl")
    return path


@pytest.fixture(scope="module")
def unpacked(wheel):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(wheel.parent / "site")
    return wheel.parent / "site"


def assert_right(output):
    answers = json.loads(output)
    for name, arguments in CALLS.items():
        expected = evaluate(name, arguments)
        rows = expected if isinstance(expected, list) else [[expected]]
        assert answers[name] == [pytest.approx(row, abs=1e-8) for row in rows], name


def test_the_wheel_holds_the_add_ins_sources_and_builds_the_same_add_in(unpacked):
    def listing(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if "__pycache__" not in path.parts}

    assert listing(unpacked / "alphasheet/addin") == listing(ROOT / "addin")
    code = "import alphasheet.cli as c; print(c.__file__); c.main(['addin', 'build', '../a.xlam'])"
    assert str(unpacked) in subprocess.check_output([sys.executable, "-c", code], cwd=unpacked, text=True)
    assert (unpacked.parent / "a.xlam").read_bytes() == build()


def test_the_lite_plugin_asks_for_numpy_alone_and_needs_no_more(unpacked):
    about = Distribution.at(next(unpacked.glob("*.dist-info")))
    pyodide = {"sys_platform": "emscripten", "extra": ""}
    asked = [r.name for r in map(Requirement, about.requires) if not r.marker or r.marker.evaluate(pyodide)]
    assert asked == ["numpy"]
    (plugin,) = about.entry_points.select(group="xlwings_lite")
    absent = "pandas openpyxl lxml threadpoolctl pyopenvba python_calamine chardet pyreadstat jinja2 scipy"
    code = (
        f"import json, sys; sys.modules.update(dict.fromkeys({absent.split()})); import {plugin.value} as m;"
        "print(json.dumps({name: getattr(m, name)(*a) for name, a in json.load(sys.stdin).items()}))"
    )
    command = [sys.executable, "-c", code]
    assert_right(subprocess.check_output(command, cwd=unpacked, input=json.dumps(CALLS), text=True))


@pytest.mark.skipif("ALPHASHEET_PYODIDE" not in os.environ, reason="ALPHASHEET_PYODIDE is not set")
def test_every_function_gives_the_same_under_pyodide(wheel):
    script, xlwings = Path(__file__).with_name("in_pyodide.mjs"), Path(find_spec("xlwings").origin).parent
    command = ["node", script, Path(os.environ["ALPHASHEET_PYODIDE"]).resolve(), wheel, xlwings]
    assert_right(subprocess.check_output(command, input=json.dumps(CALLS), text=True).splitlines()[-1])
