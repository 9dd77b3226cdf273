"""Ctrl-C and SIGTERM: noted when they come, because the KeyboardInterrupt may not reach the top as itself."""

import signal
import sys
from _thread import interrupt_main, start_new_thread
from contextlib import suppress

# Job schedulers send SIGTERM before they kill, which leaves time to store what has finished.
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Interruption:
    happened = False
    advice = ""
    """What to tell the user beside the fact."""

    def watch(self) -> None:
        with suppress(ValueError):  # Only the main thread gets signals.
            for number in _SIGNALS:
                if signal.getsignal(number) != signal.SIG_IGN:
                    signal.signal(number, self._interrupt)
        sys.unraisablehook = self._raise_again

    def stop_watching(self) -> None:
        """A signal while Python shuts down then ends the process without a word."""
        for number in _SIGNALS:
            if signal.getsignal(number) == self._interrupt:
                signal.signal(number, signal.SIG_DFL)

    def _interrupt(self, number: int, frame: object) -> None:
        self.happened = True
        raise KeyboardInterrupt

    def _raise_again(self, unraisable: "sys.UnraisableHookArgs") -> None:
        """Python prints and drops what is raised in a finaliser, and every import runs one."""
        if unraisable.exc_type is KeyboardInterrupt:
            start_new_thread(interrupt_main, ())  # From this thread, it would be raised here and dropped again.
        else:
            sys.__unraisablehook__(unraisable)


interruption = Interruption()
