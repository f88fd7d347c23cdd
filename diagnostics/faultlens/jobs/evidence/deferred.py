"""The report jobs, for a window that must open without their libraries."""

from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.jobs.evidence.selection import EvidenceSpec
from faultlens.jobs.scan import ScanSpec, ScanSummary


@dataclass(frozen=True)
class ScanReportSpec:
    scan: ScanSpec
    out: Path
    note: str = ""


def write_report(spec: EvidenceSpec, context: Context) -> Path:
    from faultlens.jobs.evidence import report

    return report.write_report(spec, context)


def report_on_a_scan(spec: ScanReportSpec, context: Context) -> ScanSummary:
    from faultlens.jobs.evidence import scan_report

    return scan_report.report_on_a_scan(spec.scan, spec.out, spec.note, context)
