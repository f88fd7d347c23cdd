import os
import threading
from itertools import product

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from faultlens.cli.main import main
from faultlens.core.context import Context
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.train import TrainSpec, train
from support import FAULTS, QUICK_STEPS, gearbox, machine, write_archive

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["FAULTLENS_LANGUAGE"] = "en"
if "PYTEST_XDIST_WORKER" in os.environ:  # threads that wait for a busy core spin
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def nothing_left_behind(tmp_path):
    def threads():
        return {t for t in threading.enumerate() if not isinstance(t, threading._DummyThread)}

    before = threads()
    yield
    assert threads() <= before
    assert not list(tmp_path.rglob("*.part"))


@pytest.fixture
def faultlens(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def faultlens(*words, code=0):
        assert main(list(map(str, words))) == code
        captured = capsys.readouterr()
        return captured.err if code else captured.out

    return faultlens


@pytest.fixture(scope="session")
def rig(tmp_path_factory):
    """Two classes to learn from, and fresh recordings of those and of a third."""
    folder = tmp_path_factory.mktemp("rig")
    for seed, name in enumerate(("healthy", "whine", "knock")):
        write_archive(folder / f"{name}.h5", machine(name, 20, seed), unit="g")
        write_archive(folder / f"fresh-{name}.h5", machine(name, 6, 10 + seed), unit="g")
    (folder / "labels.csv").write_text("file,label\nhealthy.h5,healthy\nwhine.h5,whine\n")
    rows = "".join(f"fresh-{name}.h5,{name}\n" for name in ("healthy", "whine", "knock"))
    (folder / "fresh.csv").write_text(f"file,label\n{rows}")
    return folder


def trained(rig, name, recipe):
    train(TrainSpec(Source(rig / "labels.csv"), rig / f"{name}.flmodel", recipe), Context())
    return rig / f"{name}.flmodel"


@pytest.fixture(scope="session")
def model(rig):
    return trained(rig, "rig", Recipe())


@pytest.fixture(scope="session")
def vae_model(rig):
    return trained(rig, "rig-vae", Recipe("vae", steps=QUICK_STEPS))


@pytest.fixture(scope="session")
def ensemble_model(rig):
    return trained(rig, "rig-ensemble", Recipe("ensemble", steps=QUICK_STEPS // 2))


@pytest.fixture(params=["model", "vae_model", "ensemble_model"])
def any_model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def geared_rig(tmp_path_factory):
    """Three classes at three speeds to learn from. A fourth class, and a fourth speed, are new."""
    folder, rows = tmp_path_factory.mktemp("geared"), ["file,label,condition"]
    for seed, (state, rpm) in enumerate(product(FAULTS, (1200, 1500, 1800, 2100))):
        write_archive(folder / f"{state}-{rpm}.h5", gearbox(state, rpm, 4, seed), rpm=rpm)
        if state != "rub" and rpm != 1800:
            rows.append(f"{state}-{rpm}.h5,{state},at {rpm}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture(scope="session")
def geared_model(geared_rig):
    return trained(geared_rig, "geared", Recipe())
