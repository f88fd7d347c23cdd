"""The commands that review, teach and report."""

import math
import time
from argparse import Namespace
from datetime import tzinfo

from faultlens.cli.console import Command, Reply
from faultlens.cli.sources import labels_of
from faultlens.cli.workspace_options import asset_id_of, board_in, folder_of, time_of, zone_in
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.site_time import shown
from faultlens.core.text import listed, tr
from faultlens.jobs.evidence.bundle import write_bundle
from faultlens.jobs.evidence.deferred import write_report
from faultlens.jobs.evidence.open_bundle import OpenBundleSpec, open_bundle
from faultlens.jobs.evidence.selection import EvidenceSpec
from faultlens.jobs.review import versions
from faultlens.jobs.review.decide import DecideSpec, UndoSpec, decide, undo
from faultlens.jobs.review.queue import Group, Queue, QueueSpec, group_queue, load_queue
from faultlens.jobs.review.training_set import TrainingSetSpec, export_training_set
from faultlens.jobs.teach import TeachSpec, teach
from faultlens.jobs.workspace.overview import background, standings
from faultlens.reports import event_wording, review_wording
from faultlens.reports.drawing import write_picture
from faultlens.reports.figures import Table
from faultlens.reports.table_file import write_table
from faultlens.store.workspace.labels import Kind


def _teach(options: Namespace, context: Context) -> Reply:
    change = teach(
        TeachSpec(options.model, labels_of(options), options.out, options.method), context
    )
    return Reply(review_wording.change_text(change))


def _overview(options: Namespace, context: Context) -> Reply:
    now = time.time()
    found = standings(
        board_in(options), background(folder_of(options), context), lambda own: own.status(now)
    )
    rows = [
        (
            own.name,
            own.words,
            str(len(own.alarms)),
            event_wording.age(now - own.data_at) if own.data_at else "",
            own.source,
        )
        for own in found
    ]
    header = tr("Asset"), tr("State"), tr("Open alarms"), tr("Last data"), tr("Source")
    return Reply(Table(tr("Worst first"), header, rows).as_text())


def _groups_text(queue: Queue, groups: list[Group], zone: tzinfo) -> str:
    rows = [
        (
            str(queue.ids[group.rows[0]]),
            f"{len(group.rows):,}",
            queue.words_for(group),
            queue.places_of(group),
            shown(queue.times[group.rows].max(), zone),
        )
        for group in groups
    ]
    header = tr("Typical event"), tr("Events"), tr("What"), tr("Where"), tr("Latest")
    return Table(tr("Groups"), header, rows).as_text() if rows else tr("Nothing to review")


def _decision(options: Namespace) -> tuple[Kind, str] | None:
    given: dict[Kind, str | None] = {"class": options.name, "note": options.note}
    given |= {
        "condition": "" if options.new_condition else None,
        "sensor": "" if options.sensor_fault else None,
    }
    return next(((kind, text) for kind, text in given.items() if text is not None), None)


def _review(options: Namespace, context: Context) -> Reply:
    folder, asset_id, event_ids = folder_of(options), asset_id_of(options), options.events
    if options.export:
        return Reply(
            str(export_training_set(TrainingSetSpec(folder, asset_id, options.export), context))
        )
    if options.undo:
        last, count = undo(UndoSpec(folder, asset_id, options.by), context)
        return Reply(
            tr("Undone. {words}", words=review_wording.decided(last.kind, last.text, count))
        )
    decision = _decision(options)
    if bool(decision) != bool(event_ids or options.group):
        raise InputError(tr("Give --group or --events, together with what they are."))
    if not event_ids:
        spec = QueueSpec(
            folder,
            asset_id,
            options.show,
            options.search,
            time_of(options, "since") or 0,
            options.finer,
        )
        queue = load_queue(spec, context)
        groups = group_queue((spec, queue), context)
        if options.out:
            pairs = (
                (own, int(queue.ids[g.rows[0]]))
                for g in groups
                for own in queue.ids[g.rows].tolist()
            )
            write_table(options.out, ("event", "group"), pairs)
        if not decision:
            return Reply(_groups_text(queue, groups, zone_in(options)))
        if not (
            event_ids := next(
                (ids for g in groups if options.group in (ids := queue.ids[g.rows].tolist())), None
            )
        ):
            raise InputError(tr("Event {number} is in none of these groups.", number=options.group))
    assert decision
    made, count = decide(DecideSpec(folder, asset_id, event_ids, *decision, options.by), context)
    return Reply(review_wording.decided(made.kind, made.text, count))


def _versions(options: Namespace, context: Context) -> Reply:
    spec = versions.VersionSpec(
        folder_of(options),
        asset_id_of(options),
        options.number,
        options.by,
        options.method,
        options.export,
    )
    if options.export:
        return Reply(str(versions.export_version(spec, context)))
    jobs = {"teach": versions.teach_asset, "roll_back": versions.roll_back}
    done = [job(spec, context) for name, job in jobs.items() if getattr(options, name)]
    if options.approve and (count := versions.approve(spec, context)[1]):
        context.notice(review_wording.recognised(count))
    board, known = board_in(options), versions.list_versions(spec, context)
    in_use = next(own.asset.model_id for own in board.assets if own.asset.id == spec.asset_id)
    rows = [
        (
            str(own.number),
            review_wording.version_state(own.id == in_use, own.was_used),
            shown(own.made_at, board.zone),
            listed(own.classes),
        )
        for own in known
    ]
    text = Table(
        tr("Versions"), (tr("Version"), tr("State"), tr("Made"), tr("Classes")), rows
    ).as_text()
    change = (
        (done[0] if done else versions.numbered(known, options.number)).change if known else None
    )
    if options.curves and not change:
        raise InputError(tr("That version was not taught here, so there is nothing to compare."))
    if change and options.curves:
        write_picture(review_wording.change_charts(change), options.curves)
    return Reply(f"{text}\n\n{review_wording.change_text(change)}" if change else text)


def _evidence(options: Namespace) -> EvidenceSpec:
    period = (
        time_of(options, "since") or -math.inf,
        time_of(options, "until", ends=True) or math.inf,
    )
    return EvidenceSpec(
        folder_of(options),
        options.out,
        asset_id_of(options) if options.asset else None,
        options.events,
        *period,
    )


def _report(options: Namespace, context: Context) -> Reply:
    write_report(_evidence(options), context)
    return Reply()


def _bundle(options: Namespace, context: Context) -> Reply:
    if options.out:
        write_bundle(_evidence(options), context)
        return Reply()
    asset_id = open_bundle(OpenBundleSpec(folder_of(options), options.open, options.by), context)
    return Reply(
        next(own.asset.name for own in board_in(options).assets if own.asset.id == asset_id)
    )


COMMANDS: dict[str, Command] = {
    "teach": _teach,
    "overview": _overview,
    "review": _review,
    "versions": _versions,
    "report": _report,
    "bundle": _bundle,
}
