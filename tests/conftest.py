import os
import threading

import pytest
from hypothesis import HealthCheck, settings

from faultlens.core.context import Context
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.train import TrainSpec, train
from support import QUICK_STEPS, machine, write_archive

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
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


@pytest.fixture(scope="session")
def model(rig):
    path = rig / "rig.flmodel"
    train(TrainSpec(Source(rig / "labels.csv"), path, Recipe(steps=QUICK_STEPS)), Context())
    return path
