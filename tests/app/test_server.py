"""`alphasheet open`: whom its server answers, and what it gives them."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from alphasheet.cli import main
from tests.app.files import huge

EXAMPLE = b'{"ask": "example", "name": "Class test"}\n'


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("given")
    (folder / "given.csv").write_text("given")
    (folder / "other.csv").write_text("private")
    with serving(folder / "given.csv") as server:
        yield server


def send(host, path, body=None, **headers):
    connection = HTTPConnection(host, timeout=60)
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    return response.status, response.read()


def test_it_listens_on_loopback_alone(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(("route", "body"), [("", None), ("files/0", None), ("ask", EXAMPLE), ("stop", b"")])
def test_a_request_needs_the_token_and_the_servers_own_host_and_origin(server, route, body):
    host, path = server.host, server.root + route
    assert send(host, path, body, Origin=f"http://{host}")[0] == 200
    for root in ("/", server.root[:-2] + "/", server.root.swapcase(), "/x" + server.root):
        assert send(host, root + route, body)[0] == 403
    assert send(host, path, body, Host=f"other.invalid:{server.server_address[1]}")[0] == 403
    assert send(host, path, body, Origin="http://other.invalid")[0] == 403
    assert send(host, path, body, Origin="null")[0] == 403


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows command lines to other users")
def test_the_address_that_the_browser_is_started_on_is_of_no_use_to_another_user(server, monkeypatch):
    assert server.root not in server.start_address
    with build_opener(ProxyHandler({})).open(server.start_address) as response:
        assert (response.url, response.read()) == (server.address, server.page)
    assert send(server.host, server.start + "files/0")[0] == 403
    assert send(server.host, server.start, Host=f"other.invalid:{server.server_address[1]}")[0] == 403
    another_user = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: another_user)
    assert send(server.host, server.start)[0] == 403


def test_only_the_given_files_are_served(server):
    assert json.loads(send(server.host, server.root + "files")[1]) == ["given.csv"]
    assert send(server.host, server.root + "files/0") == (200, b"given")
    for route in ("files/1", "files/-1", "files/other.csv", "files/0/../other.csv", "other.csv", "main.js"):
        assert send(server.host, server.root + route)[0] == 404


def test_what_is_no_request_is_turned_away_in_silence(server, capfd):
    start = f"POST {server.root}ask HTTP/1.0\r\nHost: {server.host}\r\n".encode()
    lengths = (b"-1", b"many", b"9" * 30, b"9" * 5000, "²".encode("latin-1"))
    requests = [start + b"Content-Length: " + length + b"\r\n\r\n" for length in lengths]
    for request in (*requests, start + b"\r\n", b"\xff\x00\r\n\r\n", b"GET /\xe9 HTTP/1.0\r\n\r\n"):
        with socket.create_connection(server.server_address, timeout=10) as connection:
            connection.sendall(request)
            assert b" 200 " not in connection.recv(100)
    assert send(server.host, server.root + "ask", EXAMPLE)[0] == 200
    assert capfd.readouterr().err == ""


def test_stop_ends_long_work_and_the_next_request_is_answered(server):
    file = {"id": "a", "name": "huge.csv", "size": len(huge()), "sent": True}
    message = f"{json.dumps({'ask': 'view', 'about': file})}\n{huge()}".encode()
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(send, server.host, server.root + "ask", message)
        while not (send(server.host, server.root + "progress")[1] or answer.done()):
            time.sleep(0.01)
        send(server.host, server.root + "stop", b"")
        assert answer.result()[0] == 503
    assert b"Ada Alder" in send(server.host, server.root + "ask", EXAMPLE)[1]


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
def test_the_command_prints_its_address_stores_nothing_and_ends_with_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "alphasheet", "open", "--no-browser"]
    places = dict.fromkeys(("HOME", "TMPDIR"), str(tmp_path))
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | places,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        try:
            address = urlsplit(process.stdout.readline().split()[-1])
            assert send(address.netloc, address.path + "ask", EXAMPLE)[0] == 200
        finally:
            os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=30)[1], process.returncode) == ("", 0)
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_not_there_is_named(tmp_path, capsys):
    assert main(["open", str(tmp_path / "gone.csv"), "--no-browser"]) == 1
    assert "gone.csv is not a file" in capsys.readouterr().err
