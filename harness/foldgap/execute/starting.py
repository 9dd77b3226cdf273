"""Starting worker processes quickly, from any caller: a script without a main guard, a notebook, a Dask worker."""

from __future__ import annotations

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec
from multiprocessing.process import BaseProcess
from typing import Any

from foldgap.registry.habitat import without_plugin_folders

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR", "NUMBA")} | {
    "VECLIB_MAXIMUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
}

_lock = threading.RLock()
_server_code: dict[str, str] = {}
"""The fingerprints of the code that the fork server was started for."""
_server_modules: dict[str, None] = {}


def warm_up(preload: Sequence[str], code: Mapping[str, str]) -> bool:
    """Has the fork server start importing, while the caller goes on. False if workers must be spawned instead.

    The server lasts from run to run. It is replaced when it lacks a library, which each worker would have to import,
    or when it may hold code from before an edit, whose results would be stored as the new code's.
    """
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return False
    with _lock:
        is_current = code.items() <= _server_code.items()
        if is_current and _slow_parts(preload, code) <= _slow_parts(_server_modules, code):
            return True
        if not _stop_server():
            return is_current
        _server_code.clear()
        _server_code.update(code)
        _server_modules.update(dict.fromkeys(preload))
        with without_plugin_folders():
            _start_server()
        return True


def _slow_parts(modules: Iterable[str], code: Mapping[str, str]) -> set[str]:
    """One more module of a loaded library is quick to import. One of a plugin may bring in anything."""
    return {module if f"{(top := module.partition('.')[0])} (source)" in code else top for module in modules}


def _start_server() -> None:
    from multiprocessing import forkserver, resource_tracker

    forkserver.set_forkserver_preload(["foldgap.execute.preloading"])
    resource_tracker.ensure_running()
    variables = {
        "FOLDGAP_PRELOAD": " ".join(_server_modules),
        "PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path))),
        "PYTHONSAFEPATH": "1",
    }
    # Ctrl-C reaches the whole process group, and would make a server that is still importing print a traceback.
    signals = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        with _as_launcher(variables):
            forkserver.ensure_running()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, signals)
    atexit.unregister(_stop_server)
    atexit.register(_stop_server)


def _stop_server() -> bool:
    """False if it is in use. It is killed, as it would otherwise finish its imports and then unload them."""
    from multiprocessing import forkserver

    server: Any = forkserver._forkserver
    if server._forkserver_pid:
        if any(child._popen.method == "forkserver" for child in multiprocessing.active_children()):  # type: ignore[attr-defined]
            return False
        with suppress(OSError):
            os.kill(server._forkserver_pid, signal.SIGKILL)
            server._stop()
    return True


def start(target: Callable[..., None], arguments: tuple[Any, ...], *, fork: bool) -> BaseProcess:
    context: Any = multiprocessing.get_context("forkserver" if fork else "spawn")
    process = context.Process(target=target, args=arguments, name="foldgap worker")
    with _lock, _as_launcher({}), without_plugin_folders():
        process.start()
    return process


def kill(process: BaseProcess) -> None:
    if sys.platform != "win32" and process.pid:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.join()


@contextmanager
def _as_launcher(variables: Mapping[str, str]) -> Iterator[None]:
    """Keeps a new process from running the user's script again, and lets a daemonic Dask worker have children."""
    main, current = sys.modules["__main__"], multiprocessing.current_process()
    variables = {**ONE_THREAD, **variables}
    spec, daemon, before = getattr(main, "__spec__", None), current.daemon, {n: os.environ.get(n) for n in variables}
    main.__spec__, current.daemon = ModuleSpec("__main__", None), False
    os.environ.update(variables)
    try:
        yield
    finally:
        main.__spec__, current.daemon = spec, daemon
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
