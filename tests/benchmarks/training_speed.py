"""Training the default method, and what is then done with the model."""

from harness import both_ways, has_bytes, has_rows
from inputs import CLASSES

ZIP = b"PK"


def rows(inputs):
    out, table = inputs.folder / "trained.flmodel", inputs.folder / "reasons.csv"
    model, card = inputs.model(), inputs.folder / "card"
    for per_class, seconds in zip(inputs.sizes(30, least=10), inputs.sizes(), strict=True):
        records, size = inputs.records(per_class), f"{per_class * len(CLASSES):,} records"
        is_a_model = has_bytes(out, 5000 * per_class, ZIP)
        words = "train", records, "--per-channel", "--out", out
        yield from both_ways("train", size, words, None, is_a_model)
        yield from both_ways(
            "teach", size, ("teach", model, records, "--out", out), None, is_a_model
        )
        words = "evaluate", records, "--model", model, "--out", card
        is_a_card = has_bytes(card / "card.html", 10_000)
        yield from both_ways("evaluate, with its report card", size, words, None, is_a_card)
        path = inputs.plant(seconds)
        words = "explain", path, "--model", model, "--at", seconds - 0.5, "--out", table
        yield from both_ways("explain", f"{seconds} s", words, None, has_rows(table, 20, 1000))
