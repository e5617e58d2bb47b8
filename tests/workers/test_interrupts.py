import ctypes
import signal
import time

import pytest

from animat.workers import reliable_interrupts


def test_an_interrupt_that_a_callback_drops_comes_again():
    reached = []
    with pytest.raises(KeyboardInterrupt), reliable_interrupts():  # noqa: PT012
        ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
        reached.append("after the callback")
        for _ in range(3_000):
            time.sleep(0.01)
        reached.append("the end")
    assert reached == ["after the callback"]


def test_an_interrupt_that_became_another_error_is_still_one():
    usual = signal.getsignal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt), reliable_interrupts():  # noqa: PT012
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise SystemError from None
    assert signal.getsignal(signal.SIGINT) is usual
