"""The machines against exact sums, on models small enough to enumerate."""

from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from faultlens.chargers.dbm import Dbm
from faultlens.chargers.rbm import Rbm, Wiring

WIRINGS = {"dense": Wiring.dense(4, 3), "convolutional": Wiring.convolutional(1, 4, 2, 3)}
FORMS = pytest.mark.parametrize(("wiring", "sigma"), list(product(WIRINGS, (None, 0.5))))


def states(units):
    return np.array(list(product((0.0, 1.0), repeat=units)))


def machine(wiring, sigma, seed=0, **doubling):
    random = np.random.default_rng(seed)
    rbm = Rbm(
        WIRINGS.get(wiring, wiring) if isinstance(wiring, str) else wiring,
        random,
        sigma,
        **doubling,
    )
    rbm.weights *= 12
    rbm.visible_bias = random.normal(0, 0.3, 9)[rbm.wiring.visible]
    rbm.hidden_bias = random.normal(0, 0.3, 9)[rbm.wiring.hidden]
    return rbm


def minus_energy(rbm, visible):
    """Rows by hidden states, written out from the definition."""
    hidden, sigma = states(len(rbm.hidden_bias)), rbm.sigma
    own = (
        -((visible - rbm.visible_bias) ** 2).sum(1) / (2 * sigma**2)
        if sigma
        else visible @ rbm.visible_bias
    )
    return own[:, None] + visible / (sigma or 1) @ rbm.weights @ hidden.T + hidden @ rbm.hidden_bias


def hidden_marginal(rbm):
    """Unnormalised logs. A Gaussian's integral is known, and binary units are summed."""
    if not rbm.sigma:
        return logsumexp(minus_energy(rbm, states(len(rbm.visible_bias))), 0)
    hidden = states(len(rbm.hidden_bias))
    pull = hidden @ rbm.weights.T
    volume = len(rbm.visible_bias) * np.log(rbm.sigma * np.sqrt(2 * np.pi))
    return (
        hidden @ rbm.hidden_bias
        + pull @ rbm.visible_bias / rbm.sigma
        + (pull**2).sum(1) / 2
        + volume
    )


def log_likelihood(rbm, data):
    return logsumexp(minus_energy(rbm, data), 1).mean() - logsumexp(hidden_marginal(rbm))


def two_patterns(sigma, count):
    random = np.random.default_rng(1)
    data = np.array([[1.0, 1, 0, 0], [0, 0, 1, 1]])[random.integers(2, size=count)]
    return 2 * data + random.normal(0, sigma, data.shape) if sigma else data


@FORMS
def test_conditionals_are_the_exact_sums(wiring, sigma):
    rbm, data = machine(wiring, sigma), two_patterns(sigma, 20)
    joint = minus_energy(rbm, data)
    posterior = np.exp(joint - logsumexp(joint, 1, keepdims=True))
    assert rbm.hidden_chances(data) == pytest.approx(posterior @ states(len(rbm.hidden_bias)))


@FORMS
def test_gibbs_sampling_reaches_the_exact_distribution(wiring, sigma):
    rbm = machine(wiring, sigma)
    hidden = rbm.sample_hidden(rbm.gibbs(np.zeros((20_000, 4)), 25))
    seen = np.bincount((hidden @ 2 ** np.arange(hidden.shape[1])[::-1]).astype(int)) / len(hidden)
    exact = hidden_marginal(rbm)
    assert seen == pytest.approx(np.exp(exact - logsumexp(exact)), abs=0.012)


@FORMS
def test_long_chains_give_the_gradient_of_the_exact_likelihood(wiring, sigma):
    rbm, data = machine(wiring, sigma), two_patterns(sigma, 20_000)
    parameters = rbm.weights, rbm.visible_bias, rbm.hidden_bias
    numbers = rbm.wiring.links, rbm.wiring.visible, rbm.wiring.hidden
    for values, own, slope in zip(parameters, numbers, rbm.gradient(data, 25), strict=True):
        for number in range(own.max() + 1):
            before = log_likelihood(rbm, data)
            values[own == number] += 1e-6
            exact = (log_likelihood(rbm, data) - before) / 1e-6
            assert slope[own == number].sum() == pytest.approx(exact, abs=0.08)


@FORMS
def test_contrastive_divergence_raises_the_exact_likelihood(wiring, sigma):
    rbm, data = Rbm(WIRINGS[wiring], np.random.default_rng(0), sigma), two_patterns(sigma, 400)
    rbm.train(data[:200], 1)
    before = log_likelihood(rbm, data[200:])
    rbm.train(data[:200], 600, rate=0.1)
    assert log_likelihood(rbm, data[200:]) > before + 0.5


def test_a_trained_filter_is_still_one_convolution():
    random = np.random.default_rng(0)
    rbm = Rbm(Wiring.convolutional(2, 9, 3, 4).beside(Wiring.dense(2, 2)), random, 0.2)
    rbm.train(data := random.random((50, 20)), 20)
    days, drive = data[0, :18].reshape(2, 9), rbm.drive(data[:1])[0]
    for kernel in range(3):
        taps = rbm.weights[:18, 6 * kernel].reshape(2, 9)[:, :4]
        slid = sum(np.correlate(own, tap) for own, tap in zip(days, taps, strict=True))
        assert drive[6 * kernel : 6 * kernel + 6] == pytest.approx(slid / 0.2)
        assert np.ptp(rbm.hidden_bias[6 * kernel : 6 * kernel + 6]) == 0
    assert drive[18:] == pytest.approx(data[0, 18:] @ rbm.weights[18:, 18:] / 0.2)


def test_pretraining_doubles_the_upward_weights_of_all_but_the_top():
    data = two_patterns(0.1, 50) / 2
    dbm = Dbm.pretrained(data, Wiring.dense(4, 3), (3, 2), np.random.default_rng(0), 5)
    assert [(layer.up, layer.down) for layer in dbm.layers] == [(2, 1), (2, 2), (1, 2)]
    first = dbm.layers[0]
    doubled = 2 * data / first.sigma @ first.weights + first.hidden_bias
    assert first.hidden_chances(data) == pytest.approx(1 / (1 + np.exp(-doubled)))


def test_mean_field_climbs_to_just_beneath_the_exact_posterior():
    layers = [
        machine(Wiring.dense(4, 3), 0.5, up=2),
        machine(Wiring.dense(3, 3), None, 1, up=2, down=2),
    ]
    dbm, visible = (
        Dbm([*layers, machine(Wiring.dense(3, 2), None, 2, down=2)]),
        two_patterns(0.5, 1),
    )

    def goodness(units):
        below = [visible / 0.5, *units[:-1]]
        parts = zip(below, units, dbm.layers, dbm.biases, strict=True)
        return sum(((low @ rbm.weights + bias) * own).sum(1) for low, own, rbm, bias in parts)

    every = goodness(np.split(states(8), [3, 6], 1))
    bounds = []
    for sweeps in range(6):
        flat = np.hstack(means := dbm.mean_field(visible, sweeps))[0]
        bounds.append(goodness(means)[0] - flat @ np.log(flat) - (1 - flat) @ np.log(1 - flat))
    assert (np.diff(bounds) > -1e-12).all()
    assert max(bounds[0], logsumexp(every) - 0.2) < bounds[-1] <= logsumexp(every)
    assert flat == pytest.approx(np.exp(every - logsumexp(every)) @ states(8), abs=0.03)
