"""Fuzz the readers: `python tests/fuzz --seed 7 --seconds 20 [TARGET...]`."""

import argparse
import math
import os
import sys
import tempfile
import warnings
from pathlib import Path

sys.path[0] = str(Path(__file__).parents[1])
os.environ.update(FAULTLENS_LANGUAGE="en", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
_QUICK_CASES = 12


def main():
    from fuzz.harness import fuzz
    from fuzz.targets import TARGETS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=10, help="for each target")
    parser.add_argument("--quick", action="store_true", help="a few cases, as in the test suite")
    parser.add_argument("--out", type=Path, help="a new folder for the files that show faults")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    out, has_faults = options.out or Path(tempfile.mkdtemp(prefix="faultlens-fuzz-")), False
    budget = (_QUICK_CASES, math.inf) if options.quick else (sys.maxsize, options.seconds)
    names = [n for n, own in TARGETS.items() if not (options.quick and own.is_slow_to_load)]
    for name in options.targets or names:
        tally = fuzz(TARGETS[name], options.seed, out / name, *budget)
        counts = ", ".join(
            f"{count} {outcome}" for outcome, count in sorted(tally.outcomes.items())
        )
        print(f"{name}: {counts}", flush=True)
        for fault, file in tally.faults.items():
            print(f"  {fault}: {file}", flush=True)
        has_faults |= bool(tally.faults)
    return int(has_faults)


if __name__ == "__main__":
    sys.exit(main())
