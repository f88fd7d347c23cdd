"""Each command fills a job's spec and words its result. Each imports only the job that it runs."""

import glob
import json
from argparse import Namespace
from pathlib import Path

from faultlens.cli.console import Command, Reply
from faultlens.cli.sources import labels_of, source_of
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.recipe import Recipe
from faultlens.core.recording import SignalInfo
from faultlens.core.text import tr, tr_count
from faultlens.reports import wording


def _matches(name: Path) -> list[Path]:
    """Windows shells leave wildcards to the program."""
    found = [] if name.exists() else sorted(map(Path, glob.glob(str(name))))  # noqa: PTH207
    return found or [name]


def _recipe(options: Namespace) -> Recipe:
    return Recipe(
        options.method,
        options.preset,
        options.window,
        options.per_channel,
        options.false_unknown,
        options.seed,
        options.steps,
        keeps_examples=not getattr(options, "no_examples", False),
    )


def _signal_as_json(info: SignalInfo) -> dict[str, object]:
    return {
        "path": info.path,
        "channels": info.channels,
        "samples": info.record_samples,
        "sample_rate_hz": info.sample_rate_hz,
        "unit": info.unit,
        "records": info.records if info.is_stack else None,
        "layout": ",".join(info.layout),
        "stated_rates": [vars(rate) for rate in info.stated_rates],
        "rpm": info.rpm,
        "start_time": info.start_time,
        "channel_names": info.channel_names or None,
        "labels": info.labels_path,
        "simulated": info.simulated,
    }


def _info(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.info import list_signals, manifest_if_model

    if manifest := manifest_if_model(options.file):
        fields = manifest.model_dump(mode="json")
        return Reply(json.dumps(fields, indent=1) if options.json else wording.model_card(manifest))
    signals = list_signals(source_of(options.file, options), context)
    if options.json:
        return Reply(json.dumps({"signals": list(map(_signal_as_json, signals))}, indent=1))
    return Reply("\n".join(f"{info.path}: {wording.signal_summary(info)}" for info in signals))


def _train(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.train import TrainSpec, train

    manifest = train(TrainSpec(labels_of(options), options.out, _recipe(options)), context)
    return Reply(wording.model_card(manifest))


def _scan(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.scan import ScanSpec, scan

    sources = tuple(source_of(file, options) for name in options.files for file in _matches(name))
    spec = ScanSpec(
        sources,
        options.model,
        options.out,
        options.threshold,
        options.omega,
        options.events,
        workspace=options.workspace,
        as_timeline=options.timeline,
        jobs=options.jobs,
        scheduler=options.scheduler,
    )
    if options.report:
        from faultlens.jobs.evidence.deferred import ScanReportSpec, report_on_a_scan

        summary = report_on_a_scan(ScanReportSpec(spec, options.report, options.note), context)
    else:
        summary = scan(spec, context)
    lines = [wording.verdict_counts(list(summary.counts.values()))]
    lines += [tr_count("{count} event", "{count} events", summary.events)] * bool(options.events)
    return Reply("\n".join(lines), summary.failures)


def _explain(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.explain import ExplainSpec, explain
    from faultlens.reports.reasons_wording import reasons_text

    spec = ExplainSpec(source_of(options.file, options), options.model, options.at, options.out)
    return Reply(reasons_text(explain(spec, context)))


def _report_card(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.card import CardSpec, check_card_folder, make_card
    from faultlens.jobs.evaluate import ReportSpec, TrialSpec, check_report, run_trial, write_report
    from faultlens.reports.card_content import card_text

    labels, turns = labels_of(options), options.turns or CardSpec.most_turns
    check_report(options.out, labels)
    check_card_folder(options.out, labels)
    trial = run_trial(TrialSpec(labels, options.model), context.part(0, 0.1))
    spec = CardSpec(labels, options.model, options.leave_out, turns, out=options.out)
    card = make_card(spec, context.part(0.1, 1))
    write_report(ReportSpec((trial,), options.out), context)
    return Reply(f"{wording.trial_summary(trial)}\n\n{card_text(card)}")


def _compare(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.compare import CompareSpec, compare
    from faultlens.reports.comparison_table import comparison_notes, comparison_table

    methods = tuple(options.compare) or CompareSpec.methods
    turns = options.turns or CompareSpec.most_turns
    found = compare(
        CompareSpec(labels_of(options), _recipe(options), methods, turns, options.out), context
    )
    return Reply("\n".join([comparison_table(found).as_text(), *comparison_notes(found)]))


def _evaluate(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.evaluate import RoundsSpec, run_rounds

    if options.turns is not None and options.turns < 1:
        raise InputError(tr("--turns is {count}, and must be 1 or more.", count=options.turns))
    if options.model:
        return _report_card(options, context)
    if options.compare is not None:
        return _compare(options, context)
    order = tuple(options.order)
    spec = RoundsSpec(labels_of(options), _recipe(options), order, options.rounds, options.out)
    return Reply("\n\n".join(map(wording.trial_summary, run_rounds(spec, context))))


def _demo(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.simulate import PlantSpec, RecordsSpec, simulate_plant, simulate_records

    plant = PlantSpec(options.out / "simulated-plant.h5", options.seconds, options.seed)
    records = RecordsSpec(options.out / "simulated-records.h5", options.records, seed=options.seed)
    files = (
        simulate_plant(plant, context.part(0, 0.1)),
        simulate_records(records, context.part(0.1, 1)),
    )
    return Reply("\n".join(map(str, files)))


COMMANDS: dict[str, Command] = {
    "info": _info,
    "train": _train,
    "scan": _scan,
    "explain": _explain,
    "evaluate": _evaluate,
    "demo": _demo,
}
