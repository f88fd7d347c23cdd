"""Time to read and diagnose a table of simulated gas samples, beside a plain read of it."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from faultlens.core.gases import GASES

USUAL = np.array([30, 15, 10, 10, 0.5, 300, 3000, 5000, 50_000])


def laboratory_table(count):
    random, rows = np.random.default_rng(0), np.arange(count)
    own = random.lognormal(0, 1.3, (count // 20 + 1, len(GASES)))[rows // 20]
    gases = (USUAL * own * random.lognormal(0, 0.1, own.shape)).clip(max=9e5).round(2)
    table = pd.DataFrame(gases, columns=[f"{gas} (ppm)" for gas in GASES])
    table["C2H2 (ppm)"] = table["C2H2 (ppm)"].astype(object).where(gases[:, 4] > 0.5, "<0.5")
    days = pd.Timestamp("2015-01-01") + pd.to_timedelta(rows % 20 * 91 + rows // 20 % 60, "D")
    table.insert(0, "Sample date", days.strftime("%d/%m/%Y"))
    table.insert(0, "Transformer", [f"T{number}" for number in rows // 20])
    return table


def timed(*words):
    """The seconds of a whole process, and its highest memory in MB."""
    began, most = time.perf_counter(), 0
    child = psutil.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
    while child.poll() is None:
        most = max(most, child.memory_info().rss)
        time.sleep(0.01)
    assert child.returncode == 0
    return f"{time.perf_counter() - began:5.1f} s {most / 1e6:6.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=100_000)
    parser.add_argument("--xlsx", action="store_true", help="also as a workbook")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, table = Path(name), laboratory_table(options.samples)
        os.environ["FAULTLENS_HOME"] = name
        table.to_csv(text := folder / "lab.csv", index=False)
        dga, out = ("-m", "faultlens", "dga"), ("--out", folder / "out.csv")
        runs = {
            "pandas reads it": ("-c", f"import pandas; pandas.read_csv({str(text)!r})"),
            "diagnose, to CSV": (*dga, "diagnose", text, *out),
            "import": (*dga, "import", text),
            "import again": (*dga, "import", text),
            "fleet": (*dga, "fleet"),
        }
        if options.xlsx:
            table.to_excel(book := folder / "lab.xlsx", index=False, engine="xlsxwriter")
            runs["diagnose a workbook"] = *dga, "diagnose", book, *out
        for title, words in runs.items():
            print(f"{title:22}{timed(*words)}", flush=True)


if __name__ == "__main__":
    main()
