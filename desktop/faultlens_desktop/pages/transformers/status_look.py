"""An IEEE status as an icon and a colour."""

from faultlens.dga.assessment import Assessment

_LOOKS = ("", ""), ("check", "text"), ("alert-outline", "unknown"), ("alert", "error")


def status_look(found: Assessment, row: int) -> tuple[str, str]:
    return _LOOKS[int(found.ieee_status[row])]


def diagnosis_look(found: Assessment, row: int) -> tuple[str, str]:
    """A fault at normal levels, or none at high ones, is to be watched."""
    status, is_normal = int(found.ieee_status[row]), found.diagnoses[row] == "NF"
    return _LOOKS[min(max(status, 1), 2) if is_normal else max(status, 2)]
