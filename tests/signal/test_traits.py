import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlens.signal.traits import Traits, View
from support import RATE, machine

NO_SPEED = np.array([np.nan])


@given(st.integers(32, 900), st.integers(1, 9), st.floats(-20, 20), st.floats(-3, 3))
def test_gain_moves_the_bands_alone_and_a_bias_nothing(samples, channels, log_gain, bias):
    window = machine("knock", samples / RATE, samples, channels)[None]
    traits, rpm = Traits(channels, samples, RATE), np.array([1500.0])
    moved = traits((window + bias) * np.float32(np.exp(log_gain)), rpm) - traits(window, rpm)
    assert moved[0] == pytest.approx(2 * log_gain * (traits.views == View.BANDS), abs=5e-3)


def test_the_level_is_the_mean_square():
    window = 3 * np.random.default_rng(0).standard_normal((1, 2, 20_000), np.float32)
    traits = Traits(2, 20_000, RATE)
    # The taper takes a sixteenth of the power.
    assert np.exp(traits.levels(traits(window, NO_SPEED))[0]) == pytest.approx(
        9 * 15 / 16, rel=0.03
    )


@pytest.mark.parametrize("rpm", [700, 1500, 2900])
def test_a_rhythm_keeps_its_order_at_any_speed(rpm):
    time = np.arange(RATE) / RATE
    swell = 1 + 0.8 * np.sin(2 * np.pi * 5.4 * rpm / 60 * time)
    window = (swell * np.random.default_rng(0).normal(size=RATE)).astype(np.float32)[None, None]
    traits = Traits(1, RATE, RATE)
    orders = traits(window, np.array([rpm]))[0, traits.views == View.ORDERS]
    assert orders.argmax() == int(5.4 / 40 * 48)


def test_a_row_owes_nothing_to_the_other_windows_or_their_speeds():
    windows = machine("knock", 0.3, channels=2).reshape(2, 3, 800).swapaxes(0, 1)
    traits, rpm = Traits(2, 800, RATE), np.array([600, np.nan, 9e4])
    alone = [traits(windows[[row]], rpm[[row]])[0] for row in range(3)]
    assert traits(windows, rpm) == pytest.approx(np.array(alone), abs=1e-4)
