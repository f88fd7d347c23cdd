"""Cells: the windows of one class at one operating point."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.examples import Origins
from faultlens.core.speeds import speed_groups
from faultlens.vibration.split import groups_of, moments_in

_MOST_PER_CLASS = 16
_FILES_AS_OPERATING_POINTS = range(2, 5)
_FEWEST_MOMENTS = 6  # with fewer, the folds would mistake noise for an operating point


@dataclass(frozen=True)
class Cells:
    """Numbered class by class."""

    of_window: Integers
    labels: Integers

    def __len__(self) -> int:
        return len(self.labels)

    def speeds(self, rpm: Floats) -> Floats:
        """Cells x (slowest, fastest), with 0 where no speed is stated."""
        ends = [
            (np.fmin.reduce(rpm[own]), np.fmax.reduce(rpm[own]))
            for own in groups_of(self.of_window)
        ]
        return np.nan_to_num(np.array(ends))


def _operating_points(origins: Origins, rpm: Floats) -> Integers:
    """Of one class. Where nothing tells them apart, each of a few files is taken for one."""
    keys = np.stack([origins.conditions, speed_groups(rpm, _MOST_PER_CLASS)])
    points = np.unique(keys, axis=1, return_inverse=True)[1]
    if not points.any() and len(np.unique(origins.files)) in _FILES_AS_OPERATING_POINTS:
        return np.unique(origins.files, return_inverse=True)[1]
    return points


def _merged(members: list[Integers], origins: Origins, rows: Floats) -> list[Integers]:
    """The smallest joins the one most like it, until all are large enough and few enough."""
    sizes = [moments_in(origins[own]) for own in members]
    means = [rows[own].mean(0) for own in members]
    while len(members) > 1 and (len(members) > _MOST_PER_CLASS or min(sizes) < _FEWEST_MOMENTS):
        smallest = int(np.argmin(sizes))
        own, size, mean = members.pop(smallest), sizes.pop(smallest), means.pop(smallest)
        nearest = int(np.square(np.array(means) - mean).sum(1).argmin())
        means[nearest] = np.average([means[nearest], mean], 0, [sizes[nearest], size])
        members[nearest] = np.concatenate([members[nearest], own])
        sizes[nearest] = moments_in(origins[members[nearest]])
    return members


def find_cells(origins: Origins, rpm: Floats, rows: Floats) -> Cells:
    of_window = np.zeros(len(origins), int)
    labels: list[int] = []
    for label, own in enumerate(groups_of(origins.labels)):
        points = _operating_points(origins[own], rpm[own])
        for members in _merged([own[part] for part in groups_of(points)], origins, rows):
            of_window[members] = len(labels)
            labels.append(label)
    return Cells(of_window, np.array(labels))
