import codecs
import itertools
import random
import sys

import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.reading.formats.files import read_book
from alphasheet.reading.options import Options
from alphasheet.reading.reader import read_tables
from alphasheet.reading.sheets import Sheet


def rows(data, **options):
    (sheet,) = read_book(data if isinstance(data, bytes) else data.encode(), Options(**options)).sheets
    return sheet.rows


@pytest.mark.parametrize(
    ("encoding", "first", "last"),
    [
        ("cp1252", "Jürgen Lena Björn", "Müller Schmidt Weiß"),
        ("cp1252", "Hélène François Louis", "Lefèvre Martin Dupré"),
        ("cp1252", "João Inês Rui", "Conceição Silva Araújo"),
        ("cp1250", "Łukasz Małgorzata Piotr", "Wiśniewski Nowak Dąbrowski"),
        ("cp1254", "Ayşe Barış Çağla İbrahim Gül", "Yılmaz Aydın Şahin Öztürk Doğan"),
        ("cp1257", "Eglė Jonas Rūta", "Žukauskas Butkus Petraitytė"),
        ("cp1251", "Иван Анна Ольга", "Петров Смирнов Попов"),
        ("big5", "志明 淑芬 家豪", "陳 林 黃"),
        *(
            (each, "Maë Bäsî ½✓–", "Lo")
            for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
        ),
    ],
)
def test_names_survive_their_encoding(encoding, first, last):
    names = ["Name", *map(" ".join, itertools.product(first.split(), last.split()))]
    assert [row[0] for row in rows("\n".join(f"{name};1;2" for name in names).encode(encoding))] == names


def test_a_first_accent_far_into_the_file_is_read():
    assert rows("Ann,1,2\n" * 40_000 + "Zoë,1,2")[-1][0] == "Zoë"


def test_a_stated_encoding_is_obeyed_or_refused():
    assert rows("Łu,1".encode("cp852"), encoding="cp852") == [["Łu", "1"]]
    with pytest.raises(AlphasheetError, match='encoding "utf-8"'):
        rows("Łu,1".encode("cp852"), encoding="utf-8")


def test_a_very_long_cell_is_read():
    essay = "So, it goes 12 times. " * 20_000
    assert rows(f'Name,Essay,Q1\nAnn,"{essay}",2\nBo,short,3')[1] == ["Ann", essay, "2"]


def test_more_rows_than_the_limit_are_refused_but_line_breaks_in_cells_are_no_rows(monkeypatch):
    for module in ("limits", "reading.formats.text"):
        monkeypatch.setattr(f"alphasheet.{module}.MAX_ROWS", 3)
    assert len(rows('"a\nb",1\n' * 3 + ",\n" * 5)) == 3
    with pytest.raises(AlphasheetError, match="4 rows, and the limit is 3"):
        rows("a,1\n" * 4)


def test_more_columns_than_a_worksheet_has_are_refused_unless_they_are_empty():
    with pytest.raises(AlphasheetError, match="100,000 columns, and the limit is 16,384"):
        rows("\n".join([",".join("1" * 100_000)] * 3))
    assert rows("a,b" + "," * 20_000 + "\n1,2")[1] == ["1", "2"]


def test_a_table_that_is_far_too_wide_is_refused_before_its_columns_are_weighed():
    sheet = Sheet(None, [[f"Q{j}" for j in range(6_001)], *([i % 3] * 6_001 for i in range(5))])
    with pytest.raises(AlphasheetError, match="6,001 columns, and the limit is 6,000"):
        read_tables([sheet])


@pytest.mark.parametrize("separator", " ,\t")
def test_the_names_that_r_gives_to_rows_get_an_empty_heading(separator):
    assert rows("i1 i2\n1 4 5\n2 3 3\n3 1 2".replace(" ", separator))[0] == [None, "i1", "i2"]


def test_lines_that_end_in_a_separator_do_not_move_the_headings():
    assert rows("id,i1\n1,4,\n2,3,\n3,1,")[0] == ["id", "i1"]


@pytest.mark.parametrize("answers", ["01", "ABCD", ("Agree", "Disagree", "Neutral")])
def test_a_few_accents_among_many_answers_stay_western(answers):
    rng = random.Random(3)
    plain = [
        f"{a} {b}" for a in ("Kim", "Tom", "Ben", "Pam", "Ray") for b in ("Hall", "Evans", "Khan", "Green")
    ]
    for _ in range(20):
        names = rng.sample(plain, 18) + rng.sample(["Renée Hall", "Ben García", "Sam Muñoz", "Jo Müller"], 3)
        data = "\r\n".join(",".join([name, *rng.choices(answers, k=20)]) for name in names).encode("cp1252")
        book = read_book(data)
        assert [row[0] for row in book.sheets[0].rows] == names
        assert codecs.lookup(book.encoding).name == "cp1252"


def test_a_page_with_spans_open_tags_and_a_table_in_a_cell_is_read():
    page = (
        "<html><style>td {}</style><table><tr><th rowspan=2>Name<th colspan=2>Quiz<tr><th>1<th>2"
        "<tr><td>Zo&euml; <b>Lo</b></td>x<td><table><tr><td>note</table>3<td></table>"
    )
    assert rows(page) == [["Name", "Quiz", None], [None, "1", "2"], ["Zoë Lo", "3", None], [], ["note"]]


def test_without_pyreadstat_an_spss_file_is_referred_to_the_installed_app(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    monkeypatch.delitem(sys.modules, "alphasheet.reading.formats.variables", raising=False)
    with pytest.raises(AlphasheetError, match="alphasheet open"):
        read_book(b"$FL2@(#) SPSS DATA FILE")


def test_a_page_that_the_parser_gives_up_on_is_refused():
    with pytest.raises(AlphasheetError, match="not a workbook"):
        rows(f"<table><tr><td>&#{'9' * 5000};</table>")
