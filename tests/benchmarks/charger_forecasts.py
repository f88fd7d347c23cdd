"""Times the SFU backtest and a large fleet's forecast, through the command line.

python tests/benchmarks/charger_forecasts.py [backtest] [fleet] [--chargers 10000]
"""

import argparse
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

SFU = Path(__file__).parents[3] / "shared" / "data" / "chargers" / "sfu"


def timed(title, *words):
    """Memory is the highest resident total of the process and its children, every 20 ms."""
    command = [sys.executable, "-m", "faultlens", "chargers", *map(str, words)]
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = process, *process.children(recursive=True)
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    assert process.returncode == 0, command
    print(f"{title}: {time.perf_counter() - began:.1f} s, {peak / 1e6:,.0f} MB", flush=True)
    return process.stdout.read()


def backtest(folder, _):
    words = (
        "backtest",
        SFU / "Alarms.csv",
        "--faults",
        SFU / "faults.txt",
        "--out",
        folder / "o.csv",
    )
    words += "--from", "2022-01-01", "--to", "2024-12-31"
    timed("SFU backtest, the default and the baseline", *words)
    print(timed("SFU backtest, all four methods", *words, "--compare"))


def fleet(folder, chargers):
    timed("Simulating the fleet", "demo", "--out", folder, "--size", chargers)
    log, out = folder / "simulated-alarms.csv", folder / "o.csv"
    print(f"{chargers:,} chargers, {len(log.read_bytes().splitlines()) - 1:,} events")
    files = [log, "--faults", folder / "simulated-faults.txt"]
    for option, name in (("weather",) * 2, ("maintenance", "work-orders"), ("chargers",) * 2):
        files += f"--{option}", folder / f"simulated-{name}.csv"
    timed("Forecast from the files", "forecast", *files, "--out", out)
    assert len(out.read_bytes().splitlines()) == chargers + 1
    busy = folder / "busy.csv"
    with log.open() as lines, busy.open("w") as copy:
        copy.write(next(lines))
        for line in lines:  # at ten different seconds
            second = line.index(":") + 5
            copy.writelines(f"{line[:second]}{digit}{line[second + 1 :]}" for digit in range(10))
    timed("The same with ten times the events", "forecast", busy, *files[1:], "--out", out)
    timed("Import into a workspace", "import", *files, "--workspace", folder)
    timed("Forecast there, with its recent backtest", "forecast", "--workspace", folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["backtest", "fleet"])
    parser.add_argument("--chargers", type=int, default=10_000)
    options = parser.parse_args()
    for part in options.parts:
        with TemporaryDirectory() as scratch:
            {"backtest": backtest, "fleet": fleet}[part](Path(scratch), options.chargers)
