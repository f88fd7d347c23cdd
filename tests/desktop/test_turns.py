"""What waits for the GUI thread's next turn must still be done."""

import time

import pytest
from PySide6.QtCore import QObject

from faultlens_desktop.look.turns import TURNS
from faultlens_desktop.plots.base import Plot
from faultlens_desktop.plots.traces import InPixels
from faultlens_desktop.widgets.steps import Steps


class Witness(InPixels):
    def __init__(self):
        super().__init__()
        self.ranges = []

    def paint(self, *_):
        self.ranges.append(tuple(self.getViewBox().viewRange()[0]))


@pytest.fixture
def watched(qtbot):
    plot, witness = Plot(), Witness()
    qtbot.addWidget(plot)
    plot.add(witness)
    plot.view.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
    with qtbot.waitExposed(plot):
        plot.show()
    qtbot.wait(50)
    witness.ranges.clear()
    return plot, witness.ranges


def use_up_the_turn():
    while not TURNS.is_over:
        time.sleep(0.005)


def test_a_plot_that_waits_for_its_turn_is_then_painted_unasked(watched, qtbot):
    plot, painted = watched
    with TURNS.take():
        use_up_the_turn()
        plot.viewport().repaint()
    assert painted == []
    qtbot.waitUntil(lambda: painted == [(0, 1)])


def test_a_saved_picture_waits_for_nothing_and_a_pan_is_painted_once(watched, qtbot):
    plot, painted = watched
    with TURNS.take():
        use_up_the_turn()
    plot.grab()
    assert painted == [(0, 1)]
    plot.view.setXRange(2, 3, padding=0)
    qtbot.wait(100)
    assert painted == [(0, 1), (2, 3)]


def test_a_step_that_is_put_off_is_not_lost(qtbot):
    owner, taken = QObject(), []
    steps = Steps(owner)
    steps.take(taken.append(number) for number in range(3))
    with TURNS.take():
        use_up_the_turn()
        steps.timeout.emit()
    assert taken == [0]
    qtbot.waitUntil(lambda: not steps.isActive())
    assert taken == [0, 1, 2]
