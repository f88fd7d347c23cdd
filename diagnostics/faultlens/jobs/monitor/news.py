"""What a monitor emits, besides alarms and notices."""

from dataclasses import dataclass

from faultlens.core.events import Event


@dataclass(frozen=True)
class Stored:
    """The event is safely on disk."""

    asset: str
    id: int
    event: Event


@dataclass(frozen=True)
class Skipped:
    """A file or message could not be read, or not be judged."""

    message: str


@dataclass(frozen=True)
class Advanced:
    seconds: float  # of signal
