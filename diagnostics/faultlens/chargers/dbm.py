"""The published method: a deep Boltzmann machine, and XGBoost on its features."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from faultlens.chargers.inputs import Column, Inputs, Outcomes, Standardiser
from faultlens.chargers.logistic import probability
from faultlens.chargers.rbm import Rbm, Wiring
from faultlens.chargers.trees import CalibratedTrees
from faultlens.core.arrays import Flags, Floats

_SIGMA = 0.2
_FILTERS, _FILTER_DAYS, _DENSE_UNITS = 4, 7, 32
_UPPER_LAYERS = 48, 24
_UPDATES = 300
_MOST_ROWS = 10_000  # for pre-training, which has no use for more in so few updates
_MEAN_FIELD_SWEEPS = 5


class Dbm:
    """Pre-trained machines, joined with their weights undoubled."""

    def __init__(self, layers: Sequence[Rbm]) -> None:
        self.layers = layers
        # A middle layer was biased twice, once by each of the machines that it belongs to.
        self.biases = [
            *((below.hidden_bias + above.visible_bias) / 2 for below, above in pairwise(layers)),
            layers[-1].hidden_bias,
        ]

    @classmethod
    def pretrained(
        cls,
        data: Floats,
        first: Wiring,
        upper_units: Sequence[int],
        random: np.random.Generator,
        updates: int = _UPDATES,
    ) -> "Dbm":
        """A layer will hear from both sides once joined, so alone it hears one side twice."""
        layers = [Rbm(first, random, _SIGMA, up=2)]
        layers[0].train(data, updates)
        for depth, units in enumerate(upper_units, 1):
            data = layers[-1].sample_hidden(data)
            up = 1 if depth == len(upper_units) else 2
            layers.append(Rbm(Wiring.dense(data.shape[1], units), random, up=up, down=2))
            layers[-1].train(data, updates)
        return cls(layers)

    def mean_field(self, visible: Floats, sweeps: int = _MEAN_FIELD_SWEEPS) -> list[Floats]:
        """The chance that each hidden unit is on, by layer, starting from one upward pass."""
        means = [visible]
        for layer in self.layers:
            means.append(layer.hidden_chances(means[-1]))
        from_data = self.layers[0].drive(visible)
        for _ in range(sweeps):
            for depth, layer in enumerate(self.layers):
                drive = self.biases[depth] + (layer.drive(means[depth]) if depth else from_data)
                if depth + 1 < len(self.layers):
                    drive += means[depth + 2] @ self.layers[depth + 1].weights.T
                means[depth + 1] = probability(drive)
        return means[1:]


class DbmWithTrees:
    """The first `channels` by `days` inputs are a history, for the convolutional form."""

    def __init__(
        self, inputs: Inputs, outcomes: Outcomes, held_out: Flags, channels: int = 0, days: int = 0
    ) -> None:
        random, self._history = np.random.default_rng(0), channels * days
        self._low = np.fmin.reduce(inputs.values, 0, initial=np.inf)
        high = np.fmax.reduce(inputs.values, 0, initial=-np.inf)
        wiring = Wiring.dense(len(inputs.columns) - self._history, _DENSE_UNITS)
        if channels:
            wiring = Wiring.convolutional(channels, days, _FILTERS, _FILTER_DAYS).beside(wiring)
            # The days of a channel share their weights, and so their scale.
            self._low[: self._history] = 0
            high[: self._history] = high[: self._history].reshape(-1, days).max(1).repeat(days)
        varied = high > self._low
        self._low = np.where(varied, self._low, 0)
        self._span = np.where(varied, high - self._low, np.inf)
        some = inputs.values[random.permutation(len(inputs.values))[:_MOST_ROWS]]
        self._dbm: Dbm | None = None
        if len(some):
            self._dbm = Dbm.pretrained(self._scaled(some), wiring, _UPPER_LAYERS, random)
        self._trees = CalibratedTrees(self._features(inputs.values), outcomes, held_out)
        self._shares = self._likeness(some)

    def _scaled(self, values: Floats) -> Floats:
        scaled: Floats = np.nan_to_num((values - self._low) / self._span, nan=0.5)
        return scaled.clip(0, 1)

    def _features(self, values: Floats) -> Inputs:
        found = np.zeros((len(values), 1))
        if self._dbm:
            found = np.hstack(self._dbm.mean_field(self._scaled(values)))
        return Inputs((Column("unit"),) * found.shape[1], found)

    def _likeness(self, values: Floats) -> Floats:
        """Units by inputs: a unit's say is shared among the inputs that it follows closely."""
        units, given = (
            Standardiser(part, np.ones(len(part)))(part)
            for part in (self._features(values).values, values)
        )
        closeness = (units.T @ given) ** 4
        return np.asarray(closeness / np.maximum(closeness.sum(1, keepdims=True), 1e-300))

    def margins(self, inputs: Inputs) -> Floats:
        return self._trees.margins(self._features(inputs.values))

    def contributions(self, inputs: Inputs) -> Floats:
        return self._trees.contributions(self._features(inputs.values)) @ self._shares
