"""A long queue of events, its tables, and reports and bundles of a monitored asset."""

import shutil

import clicks
import numpy as np
import peers
from harness import COMMAND, Row, both_ways, command, fresh_process, has_bytes, has_rows
from inputs import ASSET, SHORT_SECONDS, rows_in
from pulse import step_rows

import faultlens.api as fl
from faultlens.store.workspace.database import Workspace

EVENTS_AN_ALARM = 10


def crowded(inputs, seconds, count):
    """A monitored workspace, whose unknown events and alarms repeat until it has that many."""
    folder = shutil.copytree(inputs.monitored(seconds), inputs.new_folder() / "workspace")
    random = np.random.default_rng(inputs.seed)
    with Workspace(folder) as workspace, workspace.transaction():
        workspace.connection.execute("UPDATE events SET status = 'unknown'")
        events = workspace.rows("SELECT * FROM events JOIN likeness ON event_id = id")
        for number in range(count - len(events)):
            row = dict(events[number % len(events)])
            vector = np.frombuffer(row.pop("vector"), "f4")
            del row["id"], row["event_id"]
            own = workspace.insert("events", row | {"time": row["time"] - 10 * number})
            near = vector + random.normal(0, 0.1, len(vector)).astype("f4")
            workspace.insert("likeness", {"event_id": own, "vector": near.tobytes()})
        alarms = workspace.rows("SELECT * FROM alarms")
        for number in range(count // EVENTS_AN_ALARM - len(alarms)):
            row, ended = dict(alarms[0]), alarms[0]["since"] - 100 * number
            del row["id"]
            workspace.insert("alarms", row | {"cleared_at": ended, "acknowledged_at": ended})
    return folder


def rows(inputs):
    table, report = inputs.folder / "t.csv", inputs.folder / "r.pdf"
    lengths = inputs.sizes(SHORT_SECONDS, least=4)
    for count in inputs.sizes(10_000, least=100):
        folder, size = crowded(inputs, lengths[0], count), f"{count:,} events"
        where = "--workspace", folder
        for name, amount in (("events", count), ("alarms", count // EVENTS_AN_ALARM)):
            yield from both_ways(
                f"export the {name}",
                f"{amount:,} {name}",
                (name, "--out", table, *where),
                getattr(fl.Workspace(folder), name),
                has_rows(table, amount),
                peers.beside(peers.dump_table, folder / "workspace.db", name, table.with_stem("u")),
            )
        words = "review", ASSET, "--out", table, *where
        yield from both_ways("group the queue", size, words, None, has_rows(table, count))
        words = "report", "--asset", ASSET, "--out", report, *where
        yield from both_ways(
            "report on the asset", size, words, None, has_bytes(report, 20_000, b"%PDF")
        )
        yield from step_rows(fresh_process(clicks.review, folder, count).result, size)

    for folder in map(inputs.monitored, lengths):
        count, elsewhere = rows_in(folder, "waveforms"), inputs.new_folder()
        size, bundle = f"{count} waveforms", inputs.new_folder() / "b.flbundle"
        written = command("bundle", "--asset", ASSET, "--out", bundle, "--workspace", folder)
        opened = command("bundle", "--open", bundle, "--workspace", elsewhere)
        assert rows_in(elsewhere, "waveforms") == count
        yield Row("write a bundle", COMMAND, size, written)
        yield Row("open it elsewhere", COMMAND, size, opened)
        named = shutil.copytree(folder, inputs.new_folder() / "workspace")
        events = "--events", *range(1, count + 1)
        command("review", ASSET, *events, "--name", "Impact", "--workspace", named)
        yield from step_rows(fresh_process(clicks.teach, named).result, size)
