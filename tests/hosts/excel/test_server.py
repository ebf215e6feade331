import subprocess
import sys
from pathlib import Path
from unittest import mock

from alphasheet.hosts.excel.server import main


def test_it_serves_from_its_own_folder_and_never_kills_an_excel_on_exit(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock.patch("xlwings.serve") as serve, mock.patch("atexit.unregister") as unregister:
        main(["{class-id}"])
    serve.assert_called_once_with("{class-id}")
    unregister.assert_called_once_with(sys.modules["xlwings._xlwindows"].cleanup)
    assert Path.cwd() == Path(sys.prefix).resolve()


def test_it_starts_without_the_libraries_that_formulas_do_not_need():
    code = "import sys, alphasheet.hosts.excel.server as s; s.main([]); print(*sys.modules); import pandas"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "xlwings" in loaded and not {"pandas", "openpyxl", "lxml", "jinja2"} & set(loaded)
