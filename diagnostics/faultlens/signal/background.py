"""What a machine's usual peaks are, and so how loud a burst must be."""

import numpy as np

from faultlens.core.arrays import Flags, Floats

STRETCH_FRAMES = 25  # impacts that come oftener than this, as a bearing's do, are background
_KEPT, _RECENT = 400, 40  # stretches
_SPREADS = 5.5
_MORE_DB = np.array([0, 1.5, 3.5])[:, None]  # the peak and the wide measure are less steady
_MOST_DB = 18.0
_QUIET_WITHIN_DB, _A_NEW_LEVEL_DB = 6.0, 3.0


def _quantiles(values: Floats, *shares: float) -> Floats:
    """Along the last axis, passing over NaN. numpy's own goes row by row."""
    last = np.maximum(np.isfinite(values).sum(-1, keepdims=True) - 1, 0)
    picked = np.take_along_axis(np.sort(values), (last * shares).round().astype(int), -1)
    return np.moveaxis(picked, -1, 0)


def _stretch_peaks(levels: Floats) -> Floats:
    edges = np.arange(0, max(1, levels.shape[-1] - STRETCH_FRAMES + 1), STRETCH_FRAMES)
    return np.asarray(np.fmax.reduceat(levels, edges, -1))


class Background:
    """Of measures x channels, in dB. It is frozen during bursts, and learns a new level anew."""

    def __init__(self, first_levels: Floats, least_db: float) -> None:
        self._least_db = least_db + _MORE_DB
        self._recent = _stretch_peaks(first_levels)[..., -_RECENT:]
        self._kept = np.full((*first_levels.shape[:2], _KEPT), np.nan)
        self._learn_anew(np.ones(first_levels.shape[1], bool))
        self._settle()

    def _learn_anew(self, channels: Flags) -> None:
        """From the quietest stretches, since a storm may be under way already."""
        recent = self._recent[:, channels]
        is_quiet = recent <= _quantiles(recent, 0.15)[0, ..., None] + _QUIET_WITHIN_DB
        self._kept[:, channels] = np.nan
        self._kept[:, channels, -recent.shape[-1] :] = np.where(is_quiet, recent, np.nan)

    def _settle(self) -> None:
        low, self.usual_db, high = _quantiles(self._kept, 0.25, 0.5, 0.75)
        doubt = 1 + 1.5 / np.sqrt(np.isfinite(self._kept).sum(-1).clip(1))
        spread = np.minimum(_SPREADS * (high - low) / 1.35, _MOST_DB)
        self.threshold_db = self.usual_db + np.maximum(spread, self._least_db) * doubt

    def learn(self, levels: Floats, is_quiet: Flags) -> None:
        """From a whole number of stretches."""
        peaks = _stretch_peaks(levels)
        quiet = peaks[..., is_quiet.reshape(-1, STRETCH_FRAMES).all(1)]
        self._kept = np.concatenate([self._kept, quiet], -1)[..., -_KEPT:]
        self._recent = np.concatenate([self._recent, peaks], -1)[..., -_RECENT:]
        low, high = _quantiles(self._recent, 0.15, 0.85) - self.usual_db
        has_moved = (low > _A_NEW_LEVEL_DB) | (high < -_A_NEW_LEVEL_DB) | np.isnan(self.usual_db)
        if has_moved.any():
            self._learn_anew(has_moved.any(0))
        self._settle()
