"""Run the published gas method on cases whose faults are known."""

from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.gas_study import PresetName, Study
from faultlens.core.output import check_folder
from faultlens.core.text import tr
from faultlens.jobs.dga.cases import CasesSpec
from faultlens.jobs.dga.train import cases_to_learn, named_by
from faultlens.reports.dga.study_folder import FILE_NAMES, write_study

MOST_SEEDS = 100


@dataclass(frozen=True)
class StudySpec:
    cases: CasesSpec
    preset: PresetName = "best"
    seeds: int = 1  # how many, counted on from `seed`
    seed: int = 0
    as_published: bool = False  # draw the paper's 140 and 40 cases, in its five classes
    out: Path | None = None  # a folder


def run_study(spec: StudySpec, context: Context) -> Study:
    if not 1 <= spec.seeds <= MOST_SEEDS:
        raise InputError(
            tr("The seeds must number 1 to {most}, not {count}.", most=MOST_SEEDS, count=spec.seeds)
        )
    if spec.out:
        check_folder(spec.out, FILE_NAMES, spec.cases.files)
    cases = cases_to_learn(spec.cases, spec.seed, context.part(0, 0.02))

    from faultlens.dga.published.splits import own_sizes, published_sizes

    with named_by(spec.cases):
        sizes = published_sizes(cases.labels) if spec.as_published else own_sizes(cases, context)

    from faultlens.dga.published.experiment import study  # torch is slow to import

    seeds = range(spec.seed, spec.seed + spec.seeds)
    found = study(cases, sizes, spec.preset, seeds, context.part(0.02, 0.98))
    if spec.out:
        write_study(found, spec.out)
    return found
