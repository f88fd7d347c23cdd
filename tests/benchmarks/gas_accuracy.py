"""The figures of docs/gas-models.md.

python tests/benchmarks/gas_accuracy.py CASES.csv folds|sources|tc10|adapting|odd|speed
python tests/benchmarks/gas_accuracy.py CASES.csv paper|best [SEEDS [FIRST_SEED]]
"""

import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from faultlens.core.context import Context
from faultlens.core.gases import CLASSES, GASES, Samples, Transformer
from faultlens.dga.assessment import assess
from faultlens.dga.duval import TRIANGLES
from faultlens.dga.learnt.fitting import adapt, fit_afresh
from faultlens.dga.learnt.folds import dealt, families
from faultlens.dga.learnt.learning import cross_validated, figures_of
from faultlens.jobs.dga.cases import CasesSpec, read_cases
from faultlens.jobs.dga.models import open_gas_model
from faultlens.jobs.dga.study import StudySpec, run_study
from faultlens.reports.dga.study import study_tables
from faultlens.store.gas_limits import read_limits

TC_10 = "iec_tc10"
SHUFFLES = range(2000, 2005)  # no setting was chosen on these


def as_the_product_answers(opinions, gases):
    """Each case is a transformer's only sample."""
    count = len(gases)
    levels = np.pad(gases, ((0, 0), (0, len(GASES) - gases.shape[1])), constant_values=np.nan)
    times, owners = np.full(count, "NaT", "datetime64[s]"), np.zeros(count, int)
    samples = Samples([Transformer("")], owners, times, levels, np.arange(count))
    model = SimpleNamespace(judge=lambda _: opinions, card=SimpleNamespace(name=""))
    found = assess(samples, model, read_limits())
    return replace(found.opinions, diagnoses=np.array(list(map(CLASSES.index, found.diagnoses))))


def measured(opinions, cases):
    opinions, labels = as_the_product_answers(opinions, cases.gases), cases.labels
    likeliest = np.mean(opinions.probabilities.argmax(1) == labels)
    is_normal = labels == CLASSES.index("NF")
    return {
        **figures_of(opinions, labels).model_dump(exclude={"confusion"}),
        "likeliest_right": likeliest,
        "normal_called_normal": np.sum((opinions.diagnoses == labels)[is_normal])
        / max(1, is_normal.sum()),
    }


def report(name, results):
    print(name)
    for figure in results[0]:
        values = [result[figure] for result in results]
        spread = f" ({min(values):.3f} to {max(values):.3f})" if len(values) > 1 else ""
        print(f"  {figure:22} {np.mean(values):.3f}{spread}")


def fitted(cases, seed=0):
    return fit_afresh(cases, families(cases.gases), seed, Context())


def apart_from(cases, source):
    """Without that source's cases, or any near-duplicate of them."""
    groups = families(cases.gases)
    return cases[~np.isin(groups, groups[cases.sources == source])]


def folds(cases):
    ways = {"shuffled": np.arange(len(cases)), "near-duplicates together": families(cases.gases)}
    for name, groups in ways.items():
        runs = (
            cross_validated(fit_afresh, cases, dealt(cases.labels, groups, seed), seed, Context())
            for seed in SHUFFLES
        )
        report(f"Five folds, {name}", [measured(opinions, cases) for opinions in runs])


def sources(cases):
    cases = apart_from(cases, TC_10)
    names, own = np.unique(cases.sources, return_inverse=True)
    opinions = cross_validated(fit_afresh, cases, own, 0, Context())
    report("Each source left out", [measured(opinions, cases)])
    for number, name in enumerate(names):
        print(f"  {name:22} {np.mean((opinions.diagnoses == cases.labels)[own == number]):.3f}")


def tc10(cases):
    test, rest = cases[cases.sources == TC_10], apart_from(cases, TC_10)
    results = [measured(fitted(rest, seed).opinions(test.gases), test) for seed in SHUFFLES]
    report(f"TC 10, having learnt {len(rest)} other cases", results)
    zones = TRIANGLES[1].zones(test.gases)
    merged = np.where(np.isin(zones, ["T1", "T2"]), "T12", zones)
    print(f"  {'Triangle 1':22} {np.mean(merged == np.array(CLASSES)[test.labels]):.3f}")


def adapting(cases):
    """Each source plays a user, who brings some of its cases and is tested on the others."""
    cases = apart_from(cases, TC_10)
    results = {30: [], 100: []}
    for source in np.unique(cases.sources):
        base, own = fitted(apart_from(cases, source)), cases[cases.sources == source]
        groups = families(own.gases)
        for count, seed in ((n, seed) for n in results for seed in SHUFFLES if len(own) > n + 20):
            chosen = np.random.default_rng(seed).permutation(len(own))[:count]
            brought, test = own[chosen], own[~np.isin(groups, groups[chosen])]
            judges = {
                "before": base,
                "adapted": adapt(base, brought, groups[chosen], seed, Context()),
                "from scratch": fitted(brought, seed),
            }
            results[count].append(
                {
                    name: np.mean(judge.opinions(test.gases).diagnoses == test.labels)
                    for name, judge in judges.items()
                }
            )
    for count, own in results.items():
        report(f"With {count} cases", own)


def odd(cases):
    chance, count = np.random.default_rng(0), 5000
    kinds = {
        "each gas drawn alone, 0.1 to 100,000": 10 ** chance.uniform(-1, 5, (count, 5)),
        "one hydrocarbon alone, 1,000 to 100,000": np.eye(5)[chance.integers(1, 5, count)]
        * 10 ** chance.uniform(3, 5, (count, 1)),
        "real cases, 1,000 times too large": 1000 * cases.gases,
    }
    for name, gases in kinds.items():
        print(f"{name}: {open_gas_model(None).judge(gases).is_unfamiliar.mean():.3f} unfamiliar")


def timed(name, work):
    start = time.perf_counter()
    result = work()
    print(f"{name}: {time.perf_counter() - start:.2f} s")
    return result


def speed(cases):
    from faultlens.dga.published.augment import by_wgan_gp
    from faultlens.dga.published.presets import PRESETS
    from faultlens.dga.published.splits import published_sizes, split

    model = timed("Opening the model", partial(open_gas_model, None))
    for count in (100_000, 1_000_000):
        gases = np.random.default_rng(0).lognormal(3, 2, (count, 5))
        timed(f"Judging {count:,} samples", partial(model.judge, gases))
    trained, _ = split(cases.labels, families(cases.gases), published_sizes(cases.labels), 0)
    for name, preset in PRESETS.items():
        augment = partial(by_wgan_gp, [cases[trained]], preset, 0, Context())
        timed(f"Augmenting four classes, {name}", augment)


def published(spec, preset, seeds=20, seed=0):
    study = run_study(StudySpec(spec, preset, seeds, seed, as_published=True), Context())
    print(study_tables(study)[0].as_text())


if __name__ == "__main__":
    spec = CasesSpec((Path(sys.argv[1]),))
    parts = {part.__name__: part for part in (folds, sources, tc10, adapting, odd, speed)}
    if sys.argv[2] in parts:
        parts[sys.argv[2]](read_cases(spec, Context()))
    else:
        published(spec, sys.argv[2], *map(int, sys.argv[3:]))
