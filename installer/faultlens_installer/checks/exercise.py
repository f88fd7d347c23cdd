"""Run by an installed copy's own Python, in an empty folder: tries what pruning could break."""

import ctypes
import importlib
import multiprocessing
import pkgutil
import ssl
import sys
from pathlib import Path

import numpy as np

SAMPLES = np.random.default_rng(0).normal(size=(64, 64)).cumsum(1).astype(np.float32)


def qt_speaks_chinese_and_draws_svg() -> None:
    from PySide6.QtCore import QLibraryInfo, QTranslator
    from PySide6.QtGui import QImageReader

    translator = QTranslator()
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    assert translator.load("qtbase_zh_CN", folder)
    assert translator.translate("QPlatformTheme", "Cancel") == "取消"
    assert b"svg" in QImageReader.supportedImageFormats()


def every_module_of_the_product_imports() -> None:
    for name in ("faultlens", "faultlens_desktop"):
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)


def every_hdf5_filter_gives_back_its_data() -> None:
    import h5py
    import hdf5plugin

    assert all(map(h5py.h5z.filter_avail, hdf5plugin.FILTERS.values()))
    plugins = ["Bitshuffle", "Blosc", "Blosc2", "BZip2", "FciDecomp", "LZ4", "Zstd"]
    filters = {name: getattr(hdf5plugin, name)() for name in plugins}
    filters |= {name: {"compression": name} for name in ("gzip", "lzf")}
    counts = (SAMPLES * 100).astype(np.int16)
    with h5py.File("filters.h5", "w") as file:
        for name, options in filters.items():
            file.create_dataset(name, data=counts, **options)
        file.create_dataset("zfp", data=SAMPLES, **hdf5plugin.Zfp(accuracy=0.001))
        file.create_dataset("sz", data=SAMPLES, **hdf5plugin.SZ(absolute=0.001))
        file.create_dataset("sz3", data=SAMPLES, **hdf5plugin.SZ3(absolute=0.001))
    with h5py.File("filters.h5") as file:
        assert all(np.array_equal(file[name], counts) for name in filters)
        assert all(np.allclose(file[name], SAMPLES, atol=0.002) for name in ("zfp", "sz", "sz3"))


def torch_trains() -> None:
    import torch
    from torch.utils.checkpoint import checkpoint

    torch.manual_seed(0)
    batch, network = torch.from_numpy(SAMPLES)[:, None], torch.nn.Conv1d(1, 1, 3, padding=1)
    optimiser = torch.optim.Adam(network.parameters(), 0.05, fused=True)
    losses = []
    for _ in range(60):
        optimiser.zero_grad()
        loss = (checkpoint(network, batch, use_reentrant=False) - batch).square().mean()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    assert losses[-1] < losses[0] / 10


def trees_and_t_sne_learn() -> None:
    import xgboost
    from sklearn.manifold import TSNE

    rising = SAMPLES[:, -1] > 0
    table = xgboost.DMatrix(SAMPLES, rising)
    assert np.array_equal(xgboost.train({}, table, 10).predict(table) > 0.5, rising)
    assert np.isfinite(TSNE(perplexity=5, max_iter=250).fit_transform(SAMPLES)).all()


def pictures_and_pdf_are_written() -> None:
    from matplotlib.figure import Figure
    from reportlab.pdfgen.canvas import Canvas

    figure = Figure()
    figure.subplots().semilogy(np.abs(SAMPLES[0]))
    figure.savefig("chart.png")
    figure.savefig("chart.svg")
    page = Canvas("chart.pdf")
    page.drawImage("chart.png", 0, 0)
    page.save()
    assert "<path" in Path("chart.svg").read_text("utf-8")
    assert b"/Subtype /Image" in Path("chart.pdf").read_bytes()


def sound_is_stored_and_portaudio_loads() -> None:
    import sounddevice
    import soundfile

    soundfile.write("sound.flac", SAMPLES[0] / 100, 8000)
    assert np.allclose(soundfile.read("sound.flac")[0], SAMPLES[0] / 100, atol=1e-4)
    assert "PortAudio" in sounddevice.get_portaudio_version()[1]


def mqtt_can_use_tls() -> None:
    from paho.mqtt.client import Client
    from paho.mqtt.enums import CallbackAPIVersion

    Client(CallbackAPIVersion.VERSION2).tls_set_context(ssl.create_default_context())


def every_native_library_loads() -> None:
    """Last, since a library may rely on its package's import to find its neighbours."""
    for package in ("pandas", "scipy", "PIL.Image"):
        importlib.import_module(package)
    suffixes = (".dll", ".pyd") if sys.platform == "win32" else (".so",)
    libraries = [path for path in Path(sys.prefix).rglob("*") if path.suffix in suffixes]
    assert len(libraries) > 200
    failures = []
    for library in libraries:
        try:
            ctypes.CDLL(str(library))
        except OSError as error:
            failures.append(f"{library}: {error}")
    assert not failures, "\n".join(failures)


def a_spawned_child_answers() -> None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(pow, (2, 10)) == 1024


if __name__ == "__main__":
    for trial in (
        qt_speaks_chinese_and_draws_svg,
        every_module_of_the_product_imports,
        every_hdf5_filter_gives_back_its_data,
        torch_trains,
        trees_and_t_sne_learn,
        pictures_and_pdf_are_written,
        sound_is_stored_and_portaudio_loads,
        mqtt_can_use_tls,
        a_spawned_child_answers,
        every_native_library_loads,
    ):
        trial()
        print(trial.__name__, flush=True)
