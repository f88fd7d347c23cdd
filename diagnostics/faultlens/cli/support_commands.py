"""The commands for whoever installs and supports FaultLens."""

from argparse import Namespace

from faultlens.cli.console import OWN_FAULT, Command, Reply
from faultlens.cli.workspace_options import folder_of
from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens.jobs.support.diagnostics import DiagnosticsSpec, save_diagnostics
from faultlens.jobs.support.language import choose_language
from faultlens.jobs.support.selftest import selftest
from faultlens.reports.figures import Table


def _selftest(options: Namespace, context: Context) -> Reply:
    proofs = selftest(None, context)
    rows = [
        (p.step, tr("FAILED") if p.failure else tr("passed"), f"{p.seconds:.1f} s") for p in proofs
    ]
    failures = tuple(f"{proof.step}: {proof.failure}" for proof in proofs if proof.failure)
    title = tr("This installation does not work.") if failures else tr("This installation works.")
    return Reply(Table(title, (tr("Step"), tr("Result"), ""), rows).as_text(), failures, OWN_FAULT)


def _diagnostics(options: Namespace, context: Context) -> Reply:
    return Reply(str(save_diagnostics(DiagnosticsSpec(options.out, folder_of(options)), context)))


def _language(options: Namespace, context: Context) -> Reply:
    choose_language("" if options.language == "system" else options.language, context)
    return Reply()


COMMANDS: dict[str, Command] = {
    "selftest": _selftest,
    "diagnostics": _diagnostics,
    "language": _language,
}
