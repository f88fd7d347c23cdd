"""From a method's name to its code. Only the published methods load torch, which is slow."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from faultlens.vibration.ensemble.detector import EnsembleDetector
    from faultlens.vibration.signature.detector import SignatureDetector
    from faultlens.vibration.vae.detector import VaeDetector


def detector_class(method: str) -> "type[SignatureDetector | VaeDetector | EnsembleDetector]":
    if method == "vae":
        from faultlens.vibration.vae.detector import VaeDetector

        return VaeDetector
    if method == "ensemble":
        from faultlens.vibration.ensemble.detector import EnsembleDetector

        return EnsembleDetector
    from faultlens.vibration.signature.detector import SignatureDetector

    return SignatureDetector
