"""From a method's name to its code. Only the published methods load torch, which is slow."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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


@contextmanager
def on_one_thread(method: str | None) -> Iterator[None]:
    """Between small batches, a team of threads spins and burns the core that it does not need."""
    from threadpoolctl import threadpool_limits

    with ExitStack() as stack:
        if method in ("vae", "ensemble"):
            import torch

            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        stack.enter_context(threadpool_limits(1, "blas"))
        yield
