"""Scans through a real Dask scheduler, with two workers on loopback."""

import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from faultlens.core.context import Context, Progress
from faultlens.core.errors import InputError
from faultlens.core.recording import Source
from faultlens.core.verdicts import Scanned
from faultlens.jobs.scan import ScanSpec, scan
from support import Listener, recordings

distributed = pytest.importorskip("distributed")


class Farm:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        about = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", about)
        while not (about.exists() and about.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(about.read_text())["address"]

    def _start(self, *words):
        loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = [sys.executable, "-m", "dask", *map(str, words), *loopback]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, **quiet))
        return self.processes[-1]

    def add_worker(self):
        own = "--no-nanny", "--nthreads", 1, "--local-directory", self.folder
        return self._start("worker", self.address, *own)

    def end(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def farm(tmp_path):
    (tmp_path / "farm").mkdir()
    farm = Farm(tmp_path / "farm")
    yield farm
    farm.end()


@pytest.fixture
def spec(tmp_path, model, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers are elsewhere
    (recordings(Path("plant"), 96) / "bad.h5").write_text("no archive")
    return ScanSpec((Source(Path("plant")),), model, Path("out.csv"), events_out=Path("events.csv"))


def written(spec, context):
    summary = scan(spec, context)
    return [out.read_bytes() for out in spec.outputs], summary


def test_the_output_is_that_of_a_local_run_though_a_worker_is_killed(farm, spec):
    workers, files = [farm.add_worker(), farm.add_worker()], []
    local = written(spec, Context())
    assert local[1].events >= 20
    with distributed.Client(farm.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)

        def kill_one_midway(news):
            files.extend([news] * isinstance(news, Scanned))
            if len(files) == 20 and workers[0].poll() is None:
                workers[0].kill()
                workers[0].wait()

        afar = written(replace(spec, scheduler=farm.address), Context(kill_one_midway))
        (survivor,) = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    assert afar == local
    assert workers[0].returncode is not None
    assert survivor > 5


def test_it_waits_for_a_worker_and_carries_on_here_when_the_scheduler_is_lost(farm, spec):
    def meddle(news):
        if isinstance(news, Progress) and "Waiting" in news.activity and len(farm.processes) == 1:
            farm.add_worker()
        if isinstance(news, Scanned):
            farm.scheduler.kill()

    with pytest.raises(InputError, match=f"{farm.address}: the scheduler cannot be used"):
        scan(replace(spec, scheduler=farm.address), Context(meddle))
    assert not spec.out.exists()
    heard = Listener()
    resumed = written(spec, heard.context)
    assert "Carrying on" in heard.notices
    assert resumed == written(spec, Context())


def test_what_is_no_address_is_bad_input(faultlens, rig, model):
    words = "scan", rig / "whine.h5", "--model", model, "--out", "out.csv", "--scheduler"
    assert "the scheduler cannot be used" in faultlens(*words, "nonsense://", code=2)
