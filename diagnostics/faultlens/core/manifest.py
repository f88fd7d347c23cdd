"""What a model says of itself, and the model as it is stored: that manifest and plain arrays."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from faultlens.core.limits import MAX_CHANNELS, MAX_CLASSES, MAX_WINDOW_SAMPLES, MIN_WINDOW_SAMPLES
from faultlens.core.recipe import Recipe

FORMAT_VERSION = 3
Share = Annotated[float, Field(ge=0, le=1)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Expectation(Frozen):
    """The signal that a model can judge."""

    sample_rate_hz: float = Field(gt=0)
    unit: str | None
    channels: int = Field(ge=1, le=MAX_CHANNELS)  # in one window
    channel_names: tuple[str, ...] = ()  # where channels are judged together
    per_channel: bool
    window_samples: int = Field(ge=MIN_WINDOW_SAMPLES, le=MAX_WINDOW_SAMPLES)

    @property
    def window_s(self) -> float:
        return self.window_samples / self.sample_rate_hz


class NetworkShape(Frozen):
    """A wide residual network of the given depth, with groups of these widths."""

    depth: int = Field(ge=10, le=40)
    widths: tuple[Annotated[int, Field(ge=1, le=1024)], ...] = Field(min_length=3, max_length=3)
    latent: int = Field(ge=1, le=1024)
    dropout: Share
    full_resolution: bool  # every sample and FFT line, rather than frames and bands


class MemberShape(Frozen):
    network: Literal["CNN3", "CNN5", "CNN7", "ResNet", "InceptionNet"]
    view: Literal["waveform", "spectrum", "envelope", "time-frequency"]


class ClassSummary(Frozen):
    name: str = Field(min_length=1)
    fitted_windows: int
    held_out_windows: int
    held_out_named_rightly: Share
    provisional: bool = False  # learnt from few examples


class Manifest(Frozen):
    """What later versions added has defaults that are true of a model of version 1."""

    format_version: Literal[1, 2, 3] = 3
    method: Literal["signature", "vae", "ensemble"]
    preset: str | None = None  # of a published method
    network: NetworkShape | None = None  # the VAE's
    members: tuple[MemberShape, ...] = Field((), max_length=16)  # the ensemble's
    expects: Expectation
    classes: tuple[ClassSummary, ...] = Field(min_length=1, max_length=MAX_CLASSES)
    conditions: tuple[str, ...]
    speeds_rpm: tuple[Annotated[float, Field(gt=0)], ...] = ()
    threshold: float = Field(ge=0)  # a novelty
    calibrated_threshold: float = Field(ge=0)  # from held-out data; differs once a user moves Ω
    false_unknown_rate: Share
    seed: int
    steps: int | None = None
    simulated: bool
    trained_at: AwareDatetime
    trained_with: str  # the FaultLens version

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len(set(self.class_names)) < len(self.classes):
            raise ValueError("two classes share a name")
        if (self.method == "vae") != bool(self.network):
            raise ValueError("a VAE, and nothing else, has a network")
        if (self.method == "ensemble") != bool(self.members):
            raise ValueError("an ensemble, and nothing else, has members")
        return self

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(summary.name for summary in self.classes)

    @property
    def recipe(self) -> Recipe:
        """The choices that would train such a model again."""
        return Recipe(
            self.method,
            self.preset or Recipe.preset,
            self.expects.window_s,
            self.expects.per_channel,
            self.false_unknown_rate,
            self.seed,
            self.steps,
        )


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    arrays: dict[str, np.ndarray]
    kept: dict[str, np.ndarray] | None = None  # its examples, if it has any and they were asked for

    @property
    def held_out_novelty(self) -> np.ndarray:
        return self.arrays["held_out_novelty"]

    @property
    def held_out_answers(self) -> tuple[np.ndarray, ...]:
        """Their classes, the classes that they were given, and the confidence. Not in version 1."""
        return tuple(self.arrays[f"held_out_{n}"] for n in ("labels", "predicted", "confidence"))

    @property
    def fingerprints(self) -> np.ndarray:
        """A checksum of each window that was learnt from or held out."""
        return self.arrays["fingerprints"]

    def with_threshold(self, threshold: float) -> "Model":
        return replace(self, manifest=self.manifest.model_copy(update={"threshold": threshold}))
