"""A file, with what the options say of its signal."""

from argparse import Namespace
from pathlib import Path

from faultlens.core.labels import Labelled
from faultlens.core.recording import Source, parse_layout


def source_of(file: Path, options: Namespace) -> Source:
    layout = parse_layout(options.layout) if options.layout else None
    return Source(
        file,
        options.signal,
        options.channel,
        options.rate,
        options.unit,
        layout,
        options.rpm,
        options.sensitivity,
    )


def labels_of(options: Namespace) -> Source | tuple[Labelled, ...]:
    source = source_of(options.labels, options)
    return (Labelled(source, options.label),) if (options.label or "").strip() else source
