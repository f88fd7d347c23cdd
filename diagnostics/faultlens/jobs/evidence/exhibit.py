"""An event as a report shows it."""

from contextlib import suppress

from faultlens.core.errors import InputError
from faultlens.core.events import Capture, Event
from faultlens.core.manifest import Model
from faultlens.jobs.review.portrait import spectrum_of
from faultlens.reports.fault_review import Exhibit


def exhibit_of(event: Event, capture: Capture | None, model: Model | None) -> Exhibit:
    with suppress(InputError):  # it is clipped
        if capture:
            return Exhibit(event, capture, *spectrum_of(event, capture, model)[:2])
    return Exhibit(event, capture, None, "")
