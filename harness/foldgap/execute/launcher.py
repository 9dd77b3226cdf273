"""Starts worker processes, from any caller: a script without a main guard, a notebook, a pool, a Dask worker.

`multiprocessing` has one fork server for the whole process, which belongs to the caller. So this runs a server of its
own, and talks to it through inherited sockets, which leave nothing on disk.
"""

from __future__ import annotations

import mmap
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import IO, Any

from foldgap.execute.activity import Activity
from foldgap.execute.child import MESSAGE
from foldgap.isolation.habitat import LOCK, current_habitat

_ONE_THREAD = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR", "NUMBA")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
}

_server: _ForkServer | None = None
_sockets: weakref.WeakSet[socket.socket] = weakref.WeakSet()


def warm_up(preload: Sequence[str], code: Mapping[str, str]) -> _ForkServer | None:
    """Has a fork server start importing, while the caller goes on. None where workers must be spawned.

    The server lasts from run to run. It is replaced when it lacks a library, which each worker would have to import,
    or when it may hold code from before an edit, whose results would be stored as the new code's.
    """
    global _server
    if not (hasattr(os, "fork") and hasattr(socket, "send_fds")):
        return None
    with LOCK:
        if _server is None or not _server.is_alive():
            _server = _ForkServer(preload, code)
        elif not _server.suits(preload, code):
            _server = _ForkServer([*_server.modules, *preload], code)
        return _server


class WorkerProcess:
    """A new worker, in a process group of its own. It ends when this process does."""

    def __init__(self, preload: Sequence[str], code: Mapping[str, str]) -> None:
        (self._lifeline, lifeline), (ours, theirs) = _socket_pair(), _socket_pair()
        with lifeline, theirs, _nameless_file() as file:
            file.write(bytes(Activity.SIZE))
            self.activity = Activity(mmap.mmap(file.fileno(), Activity.SIZE))
            handles = [lifeline.fileno(), theirs.fileno(), _handle_of(file)]
            server = warm_up(preload, code)
            # A preloaded module may have crashed the server. A spawned worker can tell whose it is.
            self._process = (server and server.fork(handles)) or _spawn(["worker", *handles], handles)
        self.connection = Connection(ours.detach())
        self.exit_code = self._process.poll
        with suppress(ConnectionError):
            self.connection.send((_search_path(), os.getcwd(), {**os.environ, **_ONE_THREAD}))  # noqa: PTH109

    def kill(self) -> None:
        """Also ends the processes that it has started."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        _end(self._process, self._lifeline)
        self.connection.close()


class _ForkServer:
    """It ends once it has been replaced and its workers are gone, or with this process."""

    def __init__(self, modules: Sequence[str], code: Mapping[str, str]) -> None:
        self.modules, self._code = list(dict.fromkeys(modules)), code
        self._lock = threading.Lock()
        (our_lifeline, lifeline), (self._socket, theirs) = _socket_pair(), _socket_pair()
        with lifeline, theirs:
            handles = [lifeline.fileno(), theirs.fileno()]
            self._process = _spawn(["server", *handles, *self.modules], handles)
        self._end = weakref.finalize(self, _end, self._process, our_lifeline, self._socket)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def suits(self, preload: Sequence[str], code: Mapping[str, str]) -> bool:
        def slow_parts(modules: Iterable[str]) -> set[str]:
            # A loaded library's other modules import quickly, so only a plugin's modules are compared singly.
            return {each if f"{(top := each.partition('.')[0])} (source)" in code else top for each in modules}

        return code.items() <= self._code.items() and slow_parts(preload) <= slow_parts(self.modules)

    def fork(self, handles: Sequence[int]) -> _Forked | None:
        pid, _ = self.ask(0, 0, handles)
        return _Forked(pid, self) if pid else None

    def ask(self, pid: int, options: int, handles: Sequence[int] = ()) -> tuple[int, int]:
        """Has the server fork if given handles, and else call `os.waitpid`. The pid is 0 if the server is gone."""
        with self._lock:
            try:
                request = MESSAGE.pack(pid, options)
                socket.send_fds(self._socket, [request], handles) if handles else self._socket.sendall(request)
                answer = self._socket.recv(MESSAGE.size)
            except OSError:
                answer = b""
            except BaseException:
                self._end()  # After Ctrl-C, the next request would get this one's answer.
                raise
        return MESSAGE.unpack(answer) if answer else (0, 0)


class _Forked:
    """What `Popen` offers for a spawned worker. Only the server, as its parent, can learn how it ended."""

    def __init__(self, pid: int, server: _ForkServer) -> None:
        self.pid, self._server = pid, server
        self._exit_code: int | None = None

    def poll(self) -> int | None:
        return self.wait(os.WNOHANG)

    def wait(self, options: int = 0) -> int | None:
        if self._exit_code is None:
            ended, status = self._server.ask(self.pid, options)
            self._exit_code = os.waitstatus_to_exitcode(status) if ended else None
        return self._exit_code

    def kill(self) -> None:
        if self._exit_code is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


def _spawn(arguments: Sequence[object], handles: Sequence[int]) -> subprocess.Popen[bytes]:
    """The process gets a group of its own, so that Ctrl-C reaches the caller alone."""
    options: dict[str, Any] = {"pass_fds": handles, "process_group": 0}
    if sys.platform == "win32":
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": list(handles)})
        options = {"startupinfo": inherited, "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    flags = ["-P", f"-Xutf8={sys.flags.utf8_mode}", *["-B"] * sys.dont_write_bytecode, *["-O"] * sys.flags.optimize]
    command = [sys.executable, *flags, "-m", "foldgap.execute.child", *map(str, arguments)]
    environment = {**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, _search_path()))}
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, **options)


def _end(process: subprocess.Popen[bytes] | _Forked, *sockets: socket.socket) -> None:
    process.kill()
    process.wait()
    for each in sockets:
        each.close()


def _search_path() -> list[str]:
    with LOCK:
        return list(map(str, current_habitat().ordinary_path))


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair()
    for each in pair:
        each.setblocking(True)  # The caller may have set a default timeout.
    _sockets.update(pair)
    return pair


def _nameless_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("foldgap"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


def _handle_of(file: IO[bytes]) -> int:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.get_osfhandle(file.fileno())
    return file.fileno()


def _let_go() -> None:
    """A fork of the caller must neither use the caller's server, nor keep its workers alive."""
    global _server
    _server = None
    for each in list(_sockets):
        each.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_let_go)
