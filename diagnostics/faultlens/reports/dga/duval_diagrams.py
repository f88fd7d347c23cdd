"""Duval's figures, with a transformer's samples as a trail."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.dga import duval
from faultlens.dga.assessment import Assessment
from faultlens.reports.dga.wording import method_name, zone_words
from faultlens.reports.figures import Diagram, Zone

_Point = tuple[int, int]
_Labels = list[tuple[float, float, str]]
_CORNERS = np.array([[0.5, 0.93], [0.97, 0.116], [0.03, 0.116]])  # top, right, left
_PENTAGON_MIDDLE, _PENTAGON_SCALE = np.array([0.5, 0.47]), 0.0102
_THINNEST = 0.012  # a zone with less room around its middle is named from outside
_LONGEST_TRAIL = 20


def _outlines(edges: set[tuple[_Point, _Point]]) -> list[list[_Point]]:
    onward = defaultdict(list)
    for start, end in sorted(edges):
        if (end, start) not in edges:
            onward[start].append(end)
    loops = []
    for start in list(onward):
        loop = [start]
        while onward[loop[-1]]:
            loop.append(onward[loop[-1]].pop())
        loops += [loop] * (len(loop) > 1)
    return loops


def _named(name: str, corners: Floats, inside: Floats) -> Zone:
    """The name goes where there is most room."""
    starts, steps = corners, np.roll(corners, -1, 0) - corners
    offsets = inside[:, None] - starts
    along = np.clip((offsets * steps).sum(2) / np.maximum((steps**2).sum(1), 1e-12), 0, 1)
    room = np.linalg.norm(offsets - along[..., None] * steps, axis=2).min(1)
    roomiest = inside[room > room.max() - 0.002]
    x, y = roomiest[len(roomiest) // 2]
    if room.max() < _THINNEST:
        x += 0.04 if x >= 0.4999 else -0.04
    return Zone(name, corners, (float(x), float(y)))


@cache
def _triangle_zones(number: int) -> Sequence[Zone]:
    """Traced from the rules, whose limits are all whole percents, so the two cannot differ."""
    cells = [((a, b), (a + 1, b), (a, b + 1)) for a in range(100) for b in range(100 - a)]
    cells += [((a + 1, b), (a + 1, b + 1), (a, b + 1)) for a in range(99) for b in range(99 - a)]

    def shares(points: Floats) -> Floats:
        return np.column_stack([points, 100 - points.sum(1)])

    middles = shares(np.array(cells).mean(1))
    names, zones = duval.TRIANGLES[number].zones_at(middles), []
    for name in np.unique(names).tolist():
        own = (cells[place] for place in np.flatnonzero(names == name).tolist())
        for loop in _outlines({(cell[n - 1], cell[n]) for cell in own for n in range(3)}):
            points = np.array(loop[:-1], np.float64)
            turns = (np.roll(points, 1, 0) + np.roll(points, -1, 0) != 2 * points).any(1)
            corners = shares(points[turns]) @ _CORNERS / 100
            places = middles[names == name] @ _CORNERS / 100
            zones.append(_named(name, corners, places[duval.is_inside(places, corners.tolist())]))
    return zones


@cache
def _pentagon_zones(number: int) -> Sequence[Zone]:
    grid = np.mgrid[-40:40:0.5, -40:40:0.5].reshape(2, -1).T
    return [
        _named(name, _on_paper(np.array(own)), _on_paper(grid[duval.is_inside(grid, own)]))
        for name, own in duval.PENTAGONS[number].items()
    ]


def _on_paper(points: Floats) -> Floats:
    return np.asarray(_PENTAGON_MIDDLE + _PENTAGON_SCALE * points)


def _triangle_labels(gases: Sequence[str]) -> _Labels:
    """Each gas's scale runs along the side that leads to its corner."""
    labels = []
    for number, gas in enumerate(gases):
        start, end = _CORNERS[number - 1], _CORNERS[number]
        outward = (start + end) / 2 - _CORNERS.mean(0)
        outward /= np.linalg.norm(outward)
        scale = [(share / 100, 0.035, str(share)) for share in (20, 40, 60, 80)]
        for share, apart, text in (*scale, (0.5, 0.09 + 0.05 * abs(outward[0]), f"% {gas}")):
            x, y = start + share * (end - start) + apart * outward
            labels.append((float(x), float(y), text))
    return labels


def _pentagon_labels() -> _Labels:
    angles = np.radians(list(duval.PENTAGON_DEGREES.values()))
    places = _on_paper(np.column_stack([44.5 * np.cos(angles), 45 * np.sin(angles)]))
    return [
        (x, y, gas) for (x, y), gas in zip(places.tolist(), duval.PENTAGON_DEGREES, strict=True)
    ]


def duval_diagrams(found: Assessment, rows: Integers) -> list[Diagram]:
    """`rows` end with the sample in question."""
    rows = rows[-_LONGEST_TRAIL:]

    def diagram(method: str, zones: Sequence[Zone], labels: _Labels, trail: Floats) -> Diagram:
        is_placed, row = np.isfinite(trail).all(1), int(rows[-1])
        lit = found.zones[method][row] if found.is_abnormal[row] else ""
        words = zone_words(found, method, row)
        has_latest = bool(np.isfinite(trail[-1]).all())
        return Diagram(method_name(method), zones, labels, trail[is_placed], has_latest, lit, words)

    gases, points = found.samples.gases[rows], _on_paper(found.pentagon_points[rows])
    triangles = [
        diagram(
            f"duval_triangle_{number}",
            _triangle_zones(number),
            _triangle_labels(triangle.gases),
            triangle.shares(gases) @ _CORNERS / 100,
        )
        for number, triangle in duval.TRIANGLES.items()
    ]
    return triangles + [
        diagram(f"duval_pentagon_{number}", _pentagon_zones(number), _pentagon_labels(), points)
        for number in duval.PENTAGONS
    ]
