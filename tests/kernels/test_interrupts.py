import signal

import pytest
from numba.core import event

from knightboard.kernels.interrupts import HeldInterrupt
from knightboard.kernels.jit import kernel
from knightboard.support.clock import thread_clock


@pytest.fixture
def ctrl_c():
    return lambda: signal.raise_signal(signal.SIGINT)


def test_a_held_interrupt_comes_with_the_last_release(ctrl_c):
    held = HeldInterrupt()
    reached = []
    with pytest.raises(KeyboardInterrupt), held:
        with held:
            ctrl_c()
        reached.append("the end")
    assert reached


def test_ctrl_c_in_a_destructor_still_ends_a_compilation(ctrl_c):
    class Garbage:
        def __del__(self):
            ctrl_c()

    class Litter(event.Listener):
        def on_start(self, event):
            Garbage()

        def on_end(self, event):
            pass

    double = kernel(eval("lambda x: 2 * x", {"__name__": __name__}))  # no file, so never cached
    with event.install_listener("numba:compile", Litter()), pytest.raises(KeyboardInterrupt):
        double(1)
    before = thread_clock().now()
    assert double(2) == 4
    assert thread_clock().now() > before  # the clock runs again
