import multiprocessing

import pytest

from faultlens.core.context import Context
from faultlens.core.loss import LossPoint
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.info import list_signals
from faultlens.jobs.runner import Done, Failed, Stopped, run, run_in_child
from faultlens.jobs.train import TrainSpec, train
from jobs_for_a_child import crash, ignore_cancelling


@pytest.mark.parametrize("runner", [run, run_in_child])
def test_a_job_ends_as_done_or_failed(runner, rig):
    done = runner(list_signals, Source(rig / "healthy.h5"), Context())
    assert isinstance(done, Done)
    assert done.result[0].sample_rate_hz == 8000
    assert runner(list_signals, Source(rig / "labels.csv"), Context()).bad_input
    assert not runner(list_signals, None, Context()).bad_input


@pytest.mark.parametrize("runner", [run, run_in_child])
def test_cancelled_training_leaves_the_old_model(runner, rig, tmp_path):
    (tmp_path / "m").write_text("old")
    events = []
    context = Context(events.append, lambda: any(isinstance(e, LossPoint) for e in events))
    spec = TrainSpec(Source(rig / "labels.csv"), tmp_path / "m", Recipe("vae", steps=400))
    assert runner(train, spec, context) == Stopped()
    assert (tmp_path / "m").read_text() == "old"


def test_a_child_that_dies_fails_its_job():
    assert isinstance(run_in_child(crash, None, Context()), Failed)


def test_a_child_that_will_not_stop_is_ended():
    events = []
    assert (
        run_in_child(ignore_cancelling, None, Context(events.append, lambda: bool(events)))
        == Stopped()
    )
    assert not multiprocessing.active_children()
