"""The program that the launcher starts: a worker, or a server that imports the libraries and then forks workers.

Each holds one end of a lifeline, a socket that nothing is sent on. The other end closes when the caller ends.
"""

import mmap
import os
import signal
import socket
import struct
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path

from foldgap.execute.activity import Activity
from foldgap.streams import guard_streams

MESSAGE = struct.Struct("ii")
"""To the server: the arguments of `os.waitpid`, or anything along with a new worker's handles. Back: pid and status."""


def main(role: str, *arguments: str) -> None:
    guard_streams()  # A learner that prints must not fail because the output cannot be written.
    if role == "server":
        _work(*_fork_on_request(int(arguments[0]), int(arguments[1]), arguments[2:]))
    else:
        _work(*map(int, arguments))


def _fork_on_request(lifeline: int, requests: int, modules: tuple[str, ...]) -> list[int]:
    """Returns in each new worker, with its handles."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # If the caller ignores it, exit codes would be lost.
    with _tied_to_caller(lifeline), _adopted(requests) as caller, suppress(OSError):
        from foldgap.execute.preload import preload

        preload(modules)
        while True:
            request, handles, *_ = socket.recv_fds(caller, MESSAGE.size, 3)
            if not request:
                break
            if not handles:
                caller.sendall(MESSAGE.pack(*os.waitpid(*MESSAGE.unpack(request))))
            elif pid := os.fork():
                for handle in handles:
                    os.close(handle)
                caller.sendall(MESSAGE.pack(pid, 0))
            else:
                os.setpgid(0, 0)
                return handles
    os._exit(0)  # Unloading the libraries would only take time.


def _work(lifeline: int, tasks: int, memory: int) -> None:
    threading.Thread(target=_end_with_caller, args=[_tied_to_caller(lifeline)], daemon=True).start()
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # When memory runs out, a worker goes first.
    connection = Connection(_adopted(tasks).detach())
    if sys.platform == "win32":
        import msvcrt

        memory = msvcrt.open_osfhandle(memory, os.O_RDWR)
    else:
        os.register_at_fork(after_in_child=connection.close)  # A plugin's child must not speak for this process.
    from foldgap.execute.task_loop import serve

    with suppress(EOFError, ConnectionError):
        # The caller may have changed these since it started the server.
        sys.path[:], folder, environment = connection.recv()
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        serve(connection, Activity(mmap.mmap(memory, Activity.SIZE)))
    os._exit(0)


def _adopted(handle: int) -> socket.socket:
    adopted = socket.socket(fileno=handle)
    adopted.setblocking(True)
    adopted.set_inheritable(False)
    return adopted


def _tied_to_caller(handle: int) -> socket.socket:
    """Has Linux kill this process group when the lifeline closes. That works even while native code holds the GIL."""
    if sys.platform == "linux":
        import fcntl

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(handle, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(handle, fcntl.F_SETFL, fcntl.fcntl(handle, fcntl.F_GETFL) | os.O_ASYNC)
    return _adopted(handle)


def _end_with_caller(lifeline: socket.socket) -> None:
    """For other systems, and for a caller that ended before the lifeline was tied."""
    wait([lifeline])  # Linux sends no SIGIO while a thread waits in `recv`.
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
