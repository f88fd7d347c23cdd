"""Training the default method, and what is then done with the model."""

from functools import partial

from harness import both_ways, has_bytes, has_rows
from inputs import CLASSES

import faultlens.api as fl

ZIP = b"PK"


def bands_that_differ(path, model, at_s):
    return fl.explain(path, model, at_s).table


def rows(inputs):
    out, table = inputs.folder / "trained.flmodel", inputs.folder / "reasons.csv"
    model, card = inputs.model(), inputs.folder / "card"
    for per_class, seconds in zip(inputs.sizes(30, least=10), inputs.sizes(), strict=True):
        records, size = inputs.records(per_class), f"{per_class * len(CLASSES):,} records"
        is_a_model = has_bytes(out, 5000 * per_class, ZIP)
        words = "train", records, "--per-channel", "--out", out
        work = partial(fl.train, records, out, fl.Recipe(per_channel=True))
        yield from both_ways("train", size, words, work, is_a_model)
        words, work = (
            ("teach", model, records, "--out", out),
            partial(fl.teach, model, records, out),
        )
        yield from both_ways("teach", size, words, work, is_a_model)
        words = "evaluate", records, "--model", model, "--out", card
        work = partial(fl.report_card, records, model, card)
        is_a_card = has_bytes(card / "card.html", 10_000)
        yield from both_ways("evaluate, with its report card", size, words, work, is_a_card)
        path, at_s = inputs.plant(seconds), seconds - 0.5
        words = "explain", path, "--model", model, "--at", at_s, "--out", table
        work = partial(bands_that_differ, path, model, at_s)
        yield from both_ways("explain", f"{seconds} s", words, work, has_rows(table, 20, 1000))
