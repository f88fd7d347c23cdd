"""FaultLens for programs. These names are stable; every other module may change.

Each function fills the spec of a job that the app and the command line run too. Jobs are imported
when they are called, so that importing this costs little more than numpy.
"""

from faultlens.api.analysis import (
    Analysis,
    bearing,
    cepstrum,
    kurtogram,
    levels,
    spectrogram,
    spectrum,
    trend,
)
from faultlens.api.chargers import Backtest, backtest_chargers, forecast_chargers
from faultlens.api.evaluation import Evaluation, compare, evaluate, report_card, rounds
from faultlens.api.gases import diagnose_gases, train_gas_model
from faultlens.api.inputs import Labels, Signal, source, table
from faultlens.api.learning import model_info, teach, train
from faultlens.api.monitoring import Workspace
from faultlens.api.reading import Excerpt, convert, read, signals
from faultlens.api.results import Findings
from faultlens.api.running import Notice, watching
from faultlens.api.scanning import (
    Explanation,
    PartlyScanned,
    explain,
    find_events,
    scan,
    scan_to_file,
)
from faultlens.core.errors import Cancelled, InputError
from faultlens.core.machinery import Bearing, Zones
from faultlens.core.recipe import Recipe

__all__ = [
    "Analysis",
    "Backtest",
    "Bearing",
    "Cancelled",
    "Evaluation",
    "Excerpt",
    "Explanation",
    "Findings",
    "InputError",
    "Labels",
    "Notice",
    "PartlyScanned",
    "Recipe",
    "Signal",
    "Workspace",
    "Zones",
    "backtest_chargers",
    "bearing",
    "cepstrum",
    "compare",
    "convert",
    "diagnose_gases",
    "evaluate",
    "explain",
    "find_events",
    "forecast_chargers",
    "kurtogram",
    "levels",
    "model_info",
    "read",
    "report_card",
    "rounds",
    "scan",
    "scan_to_file",
    "signals",
    "source",
    "spectrogram",
    "spectrum",
    "table",
    "teach",
    "train",
    "train_gas_model",
    "trend",
    "watching",
]
