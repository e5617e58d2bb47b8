"""Ctrl-C reaches the driver alone, and always as a KeyboardInterrupt. SIGTERM ends it as tidily."""

import _thread
import multiprocessing.resource_tracker
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import loky.backend.resource_tracker


@contextmanager
def reliable_interrupts() -> Iterator[Callable[[], None]]:
    """Compiled code may turn a KeyboardInterrupt into another error, and the compiler may drop it.

    Gives a function that raises it again, for code that goes on after errors.
    """
    if threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return
    stop: BaseException | None = None
    raised = False
    repeats: list[threading.Timer] = []

    def on_signal(number: int, _: Any) -> None:
        nonlocal stop, raised
        stop = stop or (KeyboardInterrupt() if number == signal.SIGINT else SystemExit(128 + number))
        if not raised:  # A second one must not cut short the stopping of the workers.
            raised = True
            raise stop

    def on_dropped(dropped: Any) -> None:
        nonlocal raised
        if stop is None or dropped.exc_value is not stop:
            usual_hook(dropped)
            return
        repeats.append(threading.Timer(0.05, _thread.interrupt_main))
        repeats[-1].start()
        raised = False

    def raise_if_stopped() -> None:
        if stop:
            raise stop from None

    usual_hook, sys.unraisablehook = sys.unraisablehook, on_dropped
    usual_handlers = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield raise_if_stopped
    finally:
        for repeat in repeats:
            repeat.cancel()
        sys.unraisablehook = usual_hook
        for number, handler in usual_handlers.items():
            signal.signal(number, handler)
        raise_if_stopped()


@contextmanager
def interrupts_blocked() -> Iterator[None]:
    """Processes that are started meanwhile inherit the block."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    # Starting either of these trackers lifts the block.
    loky.backend.resource_tracker.ensure_running()
    multiprocessing.resource_tracker.ensure_running()
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
