import os
from pathlib import Path

import pytest

# lxml is here only to check our XML. Users have none, so openpyxl must not take it up.
os.environ["OPENPYXL_LXML"] = "False"

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore:Print area cannot be set")  # openpyxl, on a template's


@pytest.fixture(scope="session")
def shared():
    """The folder of public data beside the checkout. Tests that need it skip without it."""
    if not SHARED.is_dir():
        pytest.skip("the public data is not beside the checkout")
    return SHARED
