import json

import numpy as np
import pytest

from alphasheet.cli import main
from alphasheet.errors import AlphasheetError
from alphasheet.reading.formats.files import read_sheets
from alphasheet.reading.layout.settings import read_settings
from alphasheet.reading.options import Options
from alphasheet.reading.questions import read_scores
from tests.gradebook.filling import table, write
from tests.reading.invented import random_layout
from tests.setups import gist


def gists(path, options):
    return [gist(scores) for _, scores in read_scores(read_sheets(path), options)]


def test_the_reading_is_printed_with_its_reasons(tmp_path, capsys):
    rows = [[*row, sum(row[1:]) if i else "Sum\x1b[2J"] for i, row in enumerate(table())]
    path = str(write(tmp_path / "quiz.csv", rows))
    assert main(["read", path]) == 0
    text = capsys.readouterr().out
    assert "\x1b" not in text
    assert (
        "ignored" in (line := next(line for line in text.splitlines() if line.startswith("Sum")))
        and "otal" in line
    )
    assert main(["read", path, "--json", "--exclude", "Q1"]) == 0
    (found,) = json.loads(capsys.readouterr().out)["tables"]
    assert [column["role"] for column in found["columns"]] == ["name", "ignored", *["item"] * 4, "ignored"]


def test_a_question_is_asked_and_nothing_is_saved(tmp_path, capsys):
    rows = table()
    rows[3][2] = 99
    assert main(["read", str(write(tmp_path / "quiz.csv", rows)), "--save", str(tmp_path / "quiz.toml")]) == 1
    assert "give --missing=99\n" in capsys.readouterr().err
    assert not (tmp_path / "quiz.toml").exists()


def test_settings_cannot_be_saved_over_a_gradebook(tmp_path):
    path = str(write(tmp_path / "quiz.csv"))
    with pytest.raises(SystemExit):
        main(["read", path, "--save", path])


@pytest.mark.parametrize("seed", range(30))
def test_saved_settings_give_the_same_scores(seed, tmp_path):
    made = random_layout(seed)
    path, saved = write(tmp_path / "quiz.csv", made.rows), tmp_path / "quiz.toml"
    typed = {
        "include": tuple(made.items[:-1]),
        "exclude": (made.items[-1],),
        "blanks": ("zero", "missing")[seed % 2],
    }
    words = [f"--{name}={value if name == 'blanks' else ','.join(value)}" for name, value in typed.items()]
    if main(["read", str(path), *words, "--save", str(saved)]):
        with pytest.raises(AlphasheetError):
            gists(path, Options(**typed))
        return
    settings = read_settings(saved)
    assert gists(path, Options(**settings)) == gists(path, Options(**typed))
    assert gists(path, Options(layouts=settings["layouts"])) == gists(path, Options(**typed))


def test_saved_settings_give_the_same_scores_for_every_sample(shared, tmp_path):
    saved, done = tmp_path / "saved.toml", 0
    for folder in ("gradebooks", "cases", "cases/jobs"):
        for path in sorted((shared / folder).glob("*.[cxst][slas][vs]*")):
            if main(["read", str(path), "--save", str(saved)]) == 0:
                assert gists(path, Options(**read_settings(saved))) == gists(path, Options()), path.name
                done += 1
    assert done > 40


def test_saved_settings_neither_cut_short_the_next_file_nor_pass_its_codes(tmp_path):
    means = [None, *np.mean([row[1:] for row in table()[1:]], axis=0).tolist()]
    main(
        [
            "read",
            str(write(tmp_path / "quiz.csv", [*table(), means])),
            "--save",
            str(saved := tmp_path / "quiz.toml"),
        ]
    )
    rows, options = table(n=20), Options(**read_settings(saved))
    ((_, scores),) = read_scores(read_sheets(write(tmp_path / "next.xlsx", rows)), options)
    assert len(scores.cases) == 20
    rows[3][2] = 99
    with pytest.raises(AlphasheetError, match="99"):
        gists(write(tmp_path / "next.xlsx", rows), options)
