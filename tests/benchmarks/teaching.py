"""Teaching through the widgets, and a long queue. Run it with `pytest -s`, on an idle machine."""

import time

import numpy as np
import pytest

from desktop.conftest import open_window, user  # noqa: F401
from faultlens.core.context import Context
from faultlens.core.home import home
from faultlens.core.recording import Source
from faultlens.jobs.review.queue import QueueSpec, group_queue, load_queue
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.simulation.events import CLASSES
from faultlens.store.workspace.database import Workspace
from teaching_rounds import cwru_course, demo_course, first_model, purity, rounds, true_classes


def queued_at_once(course, model, workspace):
    files = [file for own in course.met.values() for file in own]
    scan(ScanSpec(tuple(map(Source, files)), model, workspace=workspace), Context())
    queue = load_queue(spec := QueueSpec(workspace, 1), Context())
    groups = group_queue((spec, queue), Context())
    pure = purity(queue, groups, true_classes(workspace))
    return f"{len(queue.ids)} events at once: {len(groups)} groups, {pure:.1%} pure"


@pytest.mark.parametrize("which", ["cwru", 41, 42, 43])
def test_rounds(user, tmp_path, which):  # noqa: F811
    course = (
        cwru_course(tmp_path) if which == "cwru" else demo_course(tmp_path, CLASSES[:6], which, 100)
    )
    model = first_model(course, tmp_path)
    print(f"\n{which}:", queued_at_once(course, model, tmp_path / "all"))
    for found in rounds(user, course, model):
        print(
            "{class:10} {caught:4.0%} caught, {events:2} events, {purity:.0%} pure, {right:.1%} "
            "right, "
            "worst loss {loss:.1%}, {seconds:.1f} s".format(**found)
        )
    assert len(user.window.shelf.model.manifest.classes) == len(course.met)


@pytest.mark.parametrize("count", [100_000, 1_000_000])
def test_a_long_queue(open_window, tmp_path, count):  # noqa: F811
    course, folder = demo_course(tmp_path, CLASSES[:6], 23, 1), home() / "workspace"
    queued_at_once(course, first_model(course, tmp_path), folder)
    with Workspace(folder) as workspace, workspace.transaction():
        random, rows = (
            np.random.default_rng(0),
            workspace.rows("SELECT * FROM events JOIN likeness ON event_id = id"),
        )
        for number in range(count - len(rows)):
            row = dict(rows[number % len(rows)])
            vector = np.frombuffer(row.pop("vector"), "f4") + random.normal(0, 0.1, 6).astype("f4")
            del row["id"], row["event_id"]
            own = workspace.insert("events", row | {"time": row["time"] - 10 * number})
            workspace.insert("likeness", {"event_id": own, "vector": vector.tobytes()})
    operator, ticks = open_window(), []
    operator.window.turn_to(review := operator.window.review)
    began, panel, opened_s = time.perf_counter(), review.bench.queue, 0
    while not panel.groups.items:
        operator.qtbot.wait(5)
        ticks.append(time.perf_counter())
        opened_s = opened_s or (ticks[-1] - began) * bool(panel.events.items)
    print(
        f"\n{count:,} events open in {opened_s:.2f} s, and {len(panel.groups.items)} groups in",
        end=" ",
    )
    print(f"{ticks[-1] - began:.2f} s; longest stall {1000 * np.diff(ticks).max():.0f} ms")
    assert sum(len(group.rows) for group in panel.groups.items) == count
