import http.client
import importlib
import signal
import socket
import sys

import pytest

from kgfe import KgfeError
from kgfe.app import serve
from kgfe.app import server as serving


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(
            KgfeError, match=f"^Port {port} is in use. Choose another with --port.$"
        ):
            serve(port, False)


def test_it_listens_on_loopback_only():
    with serving._listener(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_without_the_extra_it_says_how_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "flask", None)
    monkeypatch.delitem(sys.modules, "kgfe.app")
    with pytest.raises(KgfeError, match=r'pip install "kgfe\[app\]"'):
        importlib.import_module("kgfe.app")


def test_a_kill_during_a_search_leaves_nothing_behind(server):
    connection = http.client.HTTPConnection(server.address.removeprefix("http://"))
    headers = {"Origin": server.address, "Content-Type": "application/x-www-form-urlencoded"}
    for path, form in ("/table/sample", "sample=tumours"), ("/search/start", "contrast=on"):
        connection.request("POST", path, form, headers)
        with connection.getresponse() as response:
            assert response.status == 303 and response.read()
            headers.setdefault("Cookie", response.getheader("Set-Cookie", "").partition(";")[0])
    connection.close()
    assert list(server.temporary.rglob("tumours.csv"))
    server.process.send_signal(signal.SIGTERM)
    assert server.process.communicate(timeout=300) == ("", "")
    assert not list(server.temporary.iterdir())
