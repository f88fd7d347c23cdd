"""Train a gas model on cases whose faults are known."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.gas_card import GasCard
from faultlens.core.gases import Cases
from faultlens.core.output import check_output
from faultlens.core.recipe import MAX_SEED
from faultlens.core.text import listed, tr
from faultlens.jobs.dga.cases import CasesSpec, read_cases
from faultlens.jobs.dga.models import open_gas_model
from faultlens.store.gas_model_file import save_gas_model

MOST_CASES = 20_000


@dataclass(frozen=True)
class GasTrainSpec:
    cases: CasesSpec
    out: Path
    name: str = ""  # by default, the file's
    credit: str = ""
    seed: int = 0
    from_scratch: bool = False  # rather than adapt the shipped model


def named_by(spec: CasesSpec) -> AbstractContextManager[None]:
    return naming(listed(map(str, spec.files)))


def cases_to_learn(spec: CasesSpec, seed: int, context: Context) -> Cases:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(tr("The seed must be 0 to {most}, not {seed}.", most=MAX_SEED, seed=seed))
    cases = read_cases(spec, context)
    with named_by(spec):
        if len(cases) > MOST_CASES:
            raise InputError(
                tr(
                    "holds {count:,} cases. The most is {most:,}.",
                    count=len(cases),
                    most=MOST_CASES,
                )
            )
    return cases


def train_gas_model(spec: GasTrainSpec, context: Context) -> GasCard:
    check_output(spec.out, spec.cases.files, is_model=True)
    cases = cases_to_learn(spec.cases, spec.seed, context.part(0, 0.05))

    from faultlens.dga.learnt.learning import learn  # slow to import

    base, name = None if spec.from_scratch else open_gas_model(None), spec.name or spec.out.stem
    with named_by(spec.cases):
        model = learn(cases, base, name, spec.credit, spec.seed, context.part(0.05, 1))
    save_gas_model(model.card, model.arrays(), spec.out)
    return model.card
