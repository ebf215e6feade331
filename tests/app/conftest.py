import threading
from contextlib import contextmanager

import pytest

from alphasheet.app.server import Server


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(*files):
        with Server(files) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield server
            finally:
                server.shutdown()

    return serve
