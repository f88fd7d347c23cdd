"""The whole loop through the widgets: scan, name a group with the keys, teach, approve."""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt

from faultlens.core.context import Context
from faultlens.core.events import Event
from faultlens.core.labels import Labelled
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.core.verdicts import Scanned, Verdicts
from faultlens.io.archives import open_recording
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.jobs.train import TrainSpec, train
from faultlens.simulation.background import background
from faultlens.simulation.events import EVENT_SAMPLES, event
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.events import all_events
from support import REAL_DATA, Listener, read_csv, write_archive

EXAMPLES = 20


@dataclass
class Course:
    """Recordings by class. The first class is learnt at the start."""

    met: dict
    fresh: dict
    by_events: bool  # rather than by windows


def demo_course(folder, classes, seed, fresh_events):
    def recorded(name, part, count):
        number = 100 * seed + 10 * part + (["Normal", *classes].index(name))
        random, apart = np.random.default_rng(number), 12_500
        signal = background(number, 0, 60_000 + count * apart)
        for at in range(60_000, signal.shape[1], apart) if name != "Normal" else ():
            signal[:, at : at + EVENT_SAMPLES] += event(name, random)
        return [
            write_archive(
                folder / f"{name}-{part}.h5", signal, rate=50_000, unit="g", simulated=True
            )
        ]

    names = "Normal", *classes
    return Course(
        {n: recorded(n, 0, 45 if n == "Normal" else EXAMPLES) for n in names},
        {n: recorded(n, 1, fresh_events) for n in names},
        True,
    )


def cwru_course(folder):
    """Each recording's first half is met, and its second half is fresh."""
    course = Course({}, {}, False)
    for row in read_csv(REAL_DATA / "rigs" / "cwru" / "labels.csv"):
        with open_recording(Source(REAL_DATA / "rigs" / "cwru" / row["file"])) as whole:
            halves = np.array_split(whole.read(whole.channels, 0, whole.info.total_samples), 2, 1)
        for part, (files, half) in enumerate(zip((course.met, course.fresh), halves, strict=True)):
            file = write_archive(
                folder / f"{row['label']}-{part}{row['condition']}.h5",
                half,
                rate=12_000,
                rpm=whole.info.rpm,
            )
            files.setdefault(row["label"], []).append(file)
    return course


def verdicts_on(model, course, name):
    """The class that each fresh example is given, or None where it is unknown."""
    listener, by_events = Listener(), course.by_events and name != "Normal"
    spec = ScanSpec(tuple(map(Source, course.fresh[name])), model.path, finds_events=by_events)
    scan(spec, listener.context)
    if by_events:
        return [
            e.label if e.status == "known" else None
            for e in listener.of(Event)
            if e.kind == "burst"
        ]
    manifest, found = (
        model.manifest,
        Verdicts.joined([part.verdicts for part in listener.of(Scanned)]),
    )
    pairs = zip(found.labels, found.novelty <= manifest.threshold, strict=True)
    return [manifest.class_names[label] if passes else None for label, passes in pairs]


def share_called(wanted, model, course, name):
    return np.mean([own == wanted for own in verdicts_on(model, course, name)])


def true_classes(workspace):
    with Workspace(workspace) as opened:
        return {
            own.id: Path(own.event.file).name.partition("-")[0] for own in all_events(opened, None)
        }


def purity(queue, groups, truth):
    tallies = [Counter(truth[own] for own in queue.ids[group.rows].tolist()) for group in groups]
    return sum(max(tally.values()) for tally in tallies) / len(queue.ids)


def name_the_groups(user, name, truth):
    """The largest that are mostly of this class, until there are enough. Strays are taken too."""
    bench, count = user.window.review.bench, 0
    panel = bench.queue
    while count < EXAMPLES:
        typical = [truth[int(panel.queue.ids[group.rows[0]])] for group in panel.groups.items]
        if name not in typical:
            break
        user.press(Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
        for _ in range(typical.index(name)):
            user.press(Qt.Key.Key_Down)
        if len(panel.chosen) > EXAMPLES - count:
            user.press(Qt.Key.Key_Right)
            for _ in range(EXAMPLES - count - 1):
                user.press(Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
        count += len(panel.chosen)
        user.press(Qt.Key.Key_N)
        user.write(name)
    return count


def rounds(user, course, first_model):
    """Yields what each round measured."""
    window, (first, *later) = user.window, course.met
    user.drop(first_model)
    before = {first: share_called(first, window.shelf.model, course, first)}
    for name in later:
        caught = share_called(None, window.shelf.model, course, name)
        for file in course.met[name]:
            user.drop(file)
            user.click(user.archive.scan)
        user.turn_to(window.review)
        panel, truth = window.review.bench.queue, true_classes(window.shelf.plant.folder)
        user.until(lambda panel=panel: panel.groups.items and panel.groups.hasFocus())
        pure = purity(panel.queue, panel.groups.items, truth)
        count, began, old = (
            name_the_groups(user, name, truth),
            time.perf_counter(),
            window.shelf.model,
        )
        user.click(window.review.teach)
        took_s = time.perf_counter() - began
        assert not window.review.banner.errors
        user.click(window.review.versions.approve)
        user.until(lambda old=old: window.shelf.model != old)
        user.open_tab(window.review.tabs, window.review.bench)
        now = {own: share_called(own, window.shelf.model, course, own) for own in (*before, name)}
        loss = max(before[own] - now[own] for own in before)
        yield {
            "class": name,
            "caught": caught,
            "events": count,
            "purity": pure,
            "right": now[name],
            "loss": loss,
            "seconds": took_s,
        }
        before = now


def first_model(course, folder):
    name, files = next(iter(course.met.items()))
    labels = tuple(Labelled(Source(file), name) for file in files)
    train(
        TrainSpec(labels, folder / "first.flmodel", Recipe(per_channel=course.by_events)), Context()
    )
    return folder / "first.flmodel"
