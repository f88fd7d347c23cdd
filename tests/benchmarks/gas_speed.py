"""Reading and diagnosing a laboratory's table of simulated gas samples."""

from functools import partial

import clicks
import numpy as np
import pandas as pd
import peers
from harness import COMMAND, PYTHON, Row, both_ways, command, fresh_process, has_rows
from pulse import step_rows

import faultlens.api as fl
from faultlens.core.gases import GASES

DATES = 20
USUAL_PPM = 30, 15, 10, 10, 0.5, 300, 3000, 5000, 50_000


def laboratory_table(count, seed):
    random, rows = np.random.default_rng(seed), np.arange(count)
    own = random.lognormal(0, 1.3, (count // DATES + 1, len(GASES)))[rows // DATES]
    gases = (USUAL_PPM * own * random.lognormal(0, 0.1, own.shape)).clip(max=9e5).round(2)
    table = pd.DataFrame(gases, columns=[f"{gas} (ppm)" for gas in GASES])
    table["C2H2 (ppm)"] = table["C2H2 (ppm)"].astype(object).where(gases[:, 4] > 0.5, "<0.5")
    days = pd.Timestamp("2015-01-01") + pd.to_timedelta(rows % DATES * 91 + rows // DATES % 60, "D")
    table.insert(0, "Sample date", days.strftime("%d/%m/%Y"))
    table.insert(0, "Transformer", [f"T{number}" for number in rows // DATES])
    return table


def rows(inputs):
    text, book, out = (inputs.folder / name for name in ("lab.csv", "lab.xlsx", "gases.csv"))
    for transformers in inputs.sizes(500, least=2):
        count = transformers * DATES
        table, size = laboratory_table(count, inputs.seed), f"{count:,} samples"
        table.to_csv(text, index=False)
        reading = peers.beside(peers.read_csv, text)
        words = "dga", "diagnose", text, "--out", out
        work = partial(fl.diagnose_gases, text)
        yield from both_ways("diagnose a CSV", size, words, work, has_rows(out, count), reading)

        workspace = "--workspace", inputs.new_folder()
        imported = command("dga", "import", text, *workspace)
        fleet = command("dga", "fleet", "--out", out, *workspace)
        has_rows(out, transformers)(fleet.result)
        yield Row("import it", COMMAND, size, imported, reading[COMMAND])
        yield Row("rank the fleet", COMMAND, size, fleet, reading[COMMAND])

        steps = fresh_process(clicks.transformers, text, transformers).result
        yield from step_rows(steps, size, {"import it, and rank the fleet": reading[PYTHON]})

        table[: count // 10].to_excel(book, index=False, engine="xlsxwriter")
        yield from both_ways(
            "diagnose a workbook",
            f"{count // 10:,} samples",
            ("dga", "diagnose", book, "--out", out),
            partial(fl.diagnose_gases, book),
            has_rows(out, count // 10),
            peers.beside(peers.read_workbook, book),
        )
