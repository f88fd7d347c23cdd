"""Restricted Boltzmann machines: binary or Gaussian-visible, dense or convolutional."""

from dataclasses import dataclass

import numpy as np

from faultlens.chargers.logistic import probability
from faultlens.core.arrays import Floats, Integers

_UNLINKED = -1


@dataclass(frozen=True)
class Wiring:
    """The number of the parameter that each link and bias uses. Those alike share it."""

    links: Integers  # visible by hidden
    visible: Integers
    hidden: Integers

    @classmethod
    def dense(cls, visible: int, hidden: int) -> "Wiring":
        links = np.arange(visible * hidden).reshape(visible, hidden)
        return cls(links, np.arange(visible), np.arange(hidden))

    @classmethod
    def convolutional(cls, channels: int, days: int, filters: int, width: int) -> "Wiring":
        """Each filter slides along the days. A filter has one bias, and so has a channel."""
        places = days - width + 1
        channel, day, kernel, place = np.indices((channels, days, filters, places))
        tap = day - place
        links = np.where(
            (tap >= 0) & (tap < width), (kernel * channels + channel) * width + tap, _UNLINKED
        )
        return cls(
            links.reshape(channels * days, filters * places),
            np.arange(channels).repeat(days),
            np.arange(filters).repeat(places),
        )

    def beside(self, other: "Wiring") -> "Wiring":
        rows, columns = self.links.shape
        links = np.full(np.add(self.links.shape, other.links.shape), _UNLINKED)
        links[:rows, :columns] = self.links
        links[rows:, columns:] = np.where(
            other.links == _UNLINKED, _UNLINKED, other.links + self.links.max() + 1
        )
        return Wiring(
            links,
            np.append(self.visible, other.visible + self.visible.max() + 1),
            np.append(self.hidden, other.hidden + self.hidden.max() + 1),
        )


def _shared(values: Floats, numbers: Integers) -> Floats:
    """Each value becomes the mean of those that share its parameter."""
    places = numbers.ravel() + 1
    means = np.bincount(places, values.ravel()) / np.maximum(np.bincount(places), 1)
    means[0] = 0
    return means[numbers + 1]


class Rbm:
    """With `sigma`, s, the visible units are Gaussian, and the energy is

        |v - b|² / 2s² - (v / s) W h - c h

    and otherwise it is -b v - v W h - c h. `up` and `down` multiply W in one direction, as the
    pre-training of a deep machine asks.
    """

    def __init__(
        self,
        wiring: Wiring,
        random: np.random.Generator,
        sigma: float | None = None,
        up: int = 1,
        down: int = 1,
    ) -> None:
        self.wiring, self.sigma, self.up, self.down = wiring, sigma, up, down
        self._random = random
        self.weights: Floats = np.append(random.normal(0, 0.05, wiring.links.max() + 1), 0)[
            wiring.links
        ]
        self.visible_bias: Floats = np.zeros(len(wiring.visible))
        self.hidden_bias: Floats = np.zeros(len(wiring.hidden))

    def drive(self, visible: Floats) -> Floats:
        """What the visible units bring to each hidden one, by the undoubled weights."""
        return visible @ self.weights / (self.sigma or 1)

    def hidden_chances(self, visible: Floats) -> Floats:
        return probability(self.up * self.drive(visible) + self.hidden_bias)

    def visible_means(self, hidden: Floats) -> Floats:
        drive = self.down * hidden @ self.weights.T
        if self.sigma:
            return self.visible_bias + self.sigma * drive
        return probability(self.visible_bias + drive)

    def _switched(self, chances: Floats) -> Floats:
        return (self._random.random(chances.shape) < chances).astype(float)

    def sample_hidden(self, visible: Floats) -> Floats:
        return self._switched(self.hidden_chances(visible))

    def gibbs(self, visible: Floats, steps: int = 1) -> Floats:
        for _ in range(steps):
            means = self.visible_means(self.sample_hidden(visible))
            visible = (
                means + self.sigma * self._random.standard_normal(means.shape)
                if self.sigma
                else self._switched(means)
            )
        return visible

    def gradient(self, data: Floats, steps: int = 1) -> tuple[Floats, Floats, Floats]:
        """Contrastive divergence, for the weights, the visible biases and the hidden ones."""
        dreamt = self.gibbs(data, steps)
        on_data, on_dreamt = self.hidden_chances(data), self.hidden_chances(dreamt)
        sigma = self.sigma or 1
        links = (data.T @ on_data - dreamt.T @ on_dreamt) / (len(data) * sigma)
        return (
            _shared(links, self.wiring.links),
            _shared((data - dreamt).mean(0) / sigma**2, self.wiring.visible),
            _shared((on_data - on_dreamt).mean(0), self.wiring.hidden),
        )

    def train(
        self, data: Floats, updates: int, rate: float = 0.02, batch: int = 64, steps: int = 1
    ) -> None:
        """With momentum, and a rate that falls to nothing."""
        if self.sigma:
            self.visible_bias = _shared(data.mean(0), self.wiring.visible)
        parameters = self.weights, self.visible_bias, self.hidden_bias
        speeds = [np.zeros_like(parameter) for parameter in parameters]
        scales = 1, (self.sigma or 1) ** 2, 1
        for update in range(updates):
            slopes = self.gradient(data[self._random.integers(len(data), size=batch)], steps)
            for values, speed, slope, scale in zip(parameters, speeds, slopes, scales, strict=True):
                speed *= 0.8
                speed += rate * scale * (1 - update / updates) * slope.clip(-1 / scale, 1 / scale)
                values += speed
