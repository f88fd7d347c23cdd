"""The payload of an MQTT message. docs/monitoring.md gives it for those who send one."""

from datetime import datetime
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_LIVE_CHANNELS, MAX_MESSAGE_BYTES, MAX_RATE_HZ, MAX_RPM
from faultlens.core.text import tr

_TYPES = {"float32": "<f4", "int16": "<i2", "int32": "<i4"}


class Header(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    version: Literal[1] = 1
    sequence: int = Field(ge=0, lt=2**63)
    sample_rate_hz: float | None = Field(default=None, ge=1, le=MAX_RATE_HZ)
    samples: list[list[float | None]] | None = Field(default=None, max_length=MAX_LIVE_CHANNELS)
    channels: int | None = Field(default=None, ge=1, le=MAX_LIVE_CHANNELS)
    format: Literal["float32", "int16", "int32"] = "float32"
    scale: float = 1.0
    unit: str | None = Field(default=None, max_length=40)
    channel_names: tuple[str, ...] = ()
    rpm: float | None = Field(default=None, ge=-MAX_RPM, le=MAX_RPM)
    start_time: datetime | None = None

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.samples is None and self.channels is None:
            raise ValueError("either samples or channels must be given")
        return self


def _parts(payload: bytes) -> tuple[Header, bytes]:
    try:
        is_all_json = b'"samples"' in payload[:4096] and payload.rstrip().endswith(b"}")
        line, _, body = (payload, b"", b"") if is_all_json else payload.partition(b"\n")
        return Header.model_validate_json(line), body
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'][:1]))} {first['msg']}".strip()
        raise InputError(
            tr("A message is not a FaultLens payload: {cause}.", cause=cause)
        ) from error


def decoded(payload: bytes) -> tuple[Header, Floats]:
    """With its channels x samples."""
    if len(payload) > MAX_MESSAGE_BYTES:
        raise InputError(
            tr("A message is larger than {limit} MiB.", limit=MAX_MESSAGE_BYTES // 2**20)
        )
    header, body = _parts(payload)
    values: np.ndarray
    try:
        if header.samples is None:
            values = np.frombuffer(body, _TYPES[header.format]).reshape(header.channels or 1, -1)
        else:
            values = np.array(header.samples, np.float64)
    except ValueError:
        values = np.zeros(0)
    if values.ndim != 2 or not values.size:
        raise InputError(
            tr(
                "Message {number} is empty, or its channels differ in length.",
                number=header.sequence,
            )
        )
    with np.errstate(over="ignore", invalid="ignore"):  # infinity is judged as missing
        return header, values.astype(np.float32) * np.float32(header.scale)
