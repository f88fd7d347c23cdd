"""What a gas model says of itself."""

from typing import Annotated, Final, Literal

from pydantic import Field, NonNegativeInt

from faultlens.core.gases import CLASSES
from faultlens.core.manifest import Frozen, Share

GAS_FORMAT_VERSION: Final = 1
_FOR_EACH_CLASS = Field(min_length=len(CLASSES), max_length=len(CLASSES))
Counts = Annotated[tuple[NonNegativeInt, ...], _FOR_EACH_CLASS]


class GasFigures(Frozen):
    """Measured on cases that the model had not met."""

    accuracy: Share
    faults_called_normal: Share | None  # None without faults
    calibration_error: Share
    coverage: Share  # how often the true class is among those not ruled out
    mean_set_size: float
    unfamiliar: Share
    confusion: Annotated[tuple[Counts, ...], _FOR_EACH_CLASS]  # true class x diagnosis


class GasCard(Frozen):
    format_version: Literal[1] = GAS_FORMAT_VERSION
    name: str
    credit: str  # for the cases
    counts: Counts
    seed: int
    trained_with: str  # the FaultLens version
    figures: GasFigures  # cross-validated, with near-duplicates in the same fold
    base: "GasCard | None" = None  # of the model that these cases adapted
    base_figures: GasFigures | None = None  # that model's, on these cases
