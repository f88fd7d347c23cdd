"""The default gas model: a judge with its card, to and from plain arrays."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Self, get_type_hints

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.gas_card import GasCard
from faultlens.core.gases import CLASSES, KEY_GASES, Opinions
from faultlens.dga.learnt.evidence import evidence_of
from faultlens.dga.learnt.judges import Judge, Panel, Settings, Site

_BLOCK, _THREADS = 8192, 2


def _flattened(part: Any, name: str) -> dict[str, np.ndarray]:
    if not is_dataclass(part):
        return {} if part is None else {name: np.asarray(part)}
    inner = (_flattened(getattr(part, f.name), f"{name}.{f.name}") for f in fields(part))
    return {key: array for arrays in inner for key, array in arrays.items()}


def _rebuilt(kind: Any, name: str, arrays: Mapping[str, np.ndarray]) -> Any:
    if not is_dataclass(kind):
        return float(arrays[name]) if kind is float else arrays[name]
    inner = get_type_hints(kind).items()
    return kind(*(_rebuilt(own, f"{name}.{key}", arrays) for key, own in inner))  # type: ignore[operator]


def joined(parts: Sequence[Opinions]) -> Opinions:
    return Opinions(
        *(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Opinions))
    )


def opinions_of(judge: Judge, gases: Floats) -> Opinions:
    """In blocks, so that memory stays small and the cores can share the work."""
    blocks = np.split(gases, range(_BLOCK, len(gases), _BLOCK))
    with ThreadPoolExecutor(_THREADS) as pool:
        return joined(list(pool.map(judge.opinions, blocks)))


@dataclass(frozen=True)
class GasModel:
    card: GasCard
    learnt: Judge

    def judge(self, gases: Floats) -> Opinions:
        """From samples x KEY_GASES in µL/L, all finite and not negative."""
        return opinions_of(self.learnt, np.asarray(gases, float))

    def arrays(self) -> dict[str, np.ndarray]:
        return _flattened(self.learnt, "judge")

    @classmethod
    def from_arrays(cls, card: GasCard, arrays: Mapping[str, np.ndarray]) -> Self:
        """Raises a ValueError, TypeError or LookupError for arrays that do not fit together."""
        site = _rebuilt(Site, "judge.site", arrays) if card.base else None
        panel = _rebuilt(Panel, "judge.panel", arrays)
        model = cls(card, Judge(panel, _rebuilt(Settings, "judge.settings", arrays), site))
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("an array is not finite")
        sample = np.ones((1, len(KEY_GASES)))
        width = evidence_of(sample).features.shape[1]
        for forest, extra in ((panel.forest, 0), *([(site.forest, len(CLASSES))] if site else [])):
            if forest.features.max() >= width + extra:
                raise ValueError("a forest asks for a feature that does not exist")
            if not forest.features.shape == forest.cuts.shape == forest.leaves.shape[:2]:
                raise ValueError("a forest's arrays differ in shape")
        model.judge(sample)
        return model
