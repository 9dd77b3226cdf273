import socket

import pytest


@pytest.fixture(params=["forked", "spawned"])
def start_method(request, monkeypatch):
    """Hides what forking needs, as on Windows: here, and in a Python that starts with the returned line."""
    if request.param == "forked":
        return "pass"
    monkeypatch.delattr(socket, "send_fds")
    return "import socket; del socket.send_fds"
