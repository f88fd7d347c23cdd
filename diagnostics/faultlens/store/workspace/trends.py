"""Each asset's levels over time."""

from collections.abc import Iterator

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.events import TrendPoint
from faultlens.store.workspace.database import Workspace

_HOUR_S = 3600


def add_point(workspace: Workspace, asset_id: int, point: TrendPoint) -> None:
    row = {
        "asset_id": asset_id,
        "time": point.time,
        "start_s": point.start_s,
        "highest_rms": float(np.fmax.reduce(point.rms)),
        "unknown_share": point.unknown_share,
        "stopped": point.stopped,
        "levels": np.array([point.rms, point.peak, point.velocity_mm_s], "<f4").data,
    }
    workspace.insert("trends", row, replace=True)
    workspace.run(
        """REPLACE INTO trend_hours SELECT ?1, ?2, max(highest_rms), avg(unknown_share)
        FROM trends WHERE asset_id = ?1 AND time >= ?2 AND time < ?2 + ?3""",
        asset_id,
        point.time // _HOUR_S * _HOUR_S,
        _HOUR_S,
    )


def all_points(workspace: Workspace, asset_id: int) -> Iterator[TrendPoint]:
    for row in workspace.each("SELECT * FROM trends WHERE asset_id = ? ORDER BY time", asset_id):
        rms, peak, velocity = np.frombuffer(row["levels"], "<f4").reshape(3, -1)
        share, stopped = row["unknown_share"], bool(row["stopped"])
        yield TrendPoint(row["start_s"], row["time"], rms, peak, velocity, share, stopped)


def outline(workspace: Workspace, asset_id: int, span_s: float, points: int) -> Floats:
    """Rows of time, highest RMS and unknown share, over the span that ends with the latest.

    A long span is drawn from whole hours, since a year has millions of points.
    """
    last = workspace.value("SELECT max(time) FROM trends WHERE asset_id = ?", asset_id) or 0.0
    first, _ = _ends(workspace, asset_id, last - span_s, last)
    if last - first < points / 4 * _HOUR_S:
        return _pooled(workspace, "trends", asset_id, (first, last), points)
    return _pooled(workspace, "trend_hours", asset_id, (first - first % _HOUR_S, last), points)


def outline_between(
    workspace: Workspace, asset_id: int, since: float, until: float, points: int
) -> Floats:
    return _pooled(workspace, "trends", asset_id, _ends(workspace, asset_id, since, until), points)


def _ends(workspace: Workspace, asset_id: int, since: float, until: float) -> tuple[float, float]:
    within = "FROM trends WHERE asset_id = ? AND time BETWEEN ? AND ?"
    ends = (f"SELECT {pick}(time) {within}" for pick in ("min", "max"))
    first, last = (workspace.value(query, asset_id, since, until) or 0.0 for query in ends)
    return first, last


def _pooled(
    workspace: Workspace, table: str, asset_id: int, ends: tuple[float, float], points: int
) -> Floats:
    query = f"""SELECT min(time), max(highest_rms), avg(unknown_share) FROM {table}
        WHERE asset_id = ?1 AND time BETWEEN ?2 AND ?3
        GROUP BY CAST((time - ?2) / ?4 AS INTEGER) ORDER BY 1"""
    rows = workspace.rows(query, asset_id, *ends, (ends[1] - ends[0]) / points or 1)
    return np.array(list(map(tuple, rows)), np.float64).reshape(-1, 3)


def thin_before(workspace: Workspace, time: float) -> None:
    """To each hour's highest point."""
    workspace.run(
        """DELETE FROM trends WHERE time < ?1 AND rowid NOT IN (SELECT id FROM (
            SELECT rowid AS id, max(coalesce(highest_rms, -1)) FROM trends WHERE time < ?1
            GROUP BY asset_id, CAST(time / 3600 AS INTEGER)))""",
        time,
    )
