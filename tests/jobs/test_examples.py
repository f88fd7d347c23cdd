import h5py
import numpy as np
import pytest

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.labels import Labelled
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.example_reading import gather_examples
from support import Listener, machine, write_archive


@pytest.fixture
def ramp(tmp_path):
    """Ten seconds, in which each sample is its own index."""
    return Source(write_archive(tmp_path / "ramp.h5", np.arange(80_000.0)[None]))


def starts_by_class(*entries):
    examples, _ = gather_examples(entries, Recipe(), Context())
    assert np.array_equal(examples.windows[:, 0, 0], examples.origins.starts)
    return {
        name: examples.origins.starts[examples.origins.labels == label].tolist()
        for label, name in enumerate(examples.class_names)
    }


def test_a_short_mark_inside_a_long_one_takes_the_window_around_it(ramp):
    found = starts_by_class(
        Labelled(ramp, "Normal", "", 0, 0.5), Labelled(ramp, "Hit", "", 0.19, 0.21)
    )
    assert found == {"Normal": [0, 2400, 3200], "Hit": [1200]}


def test_repeated_rows_and_other_spellings_are_one_class(ramp):
    entries = [Labelled(ramp, name, "", 0, 0.2) for name in ("Inner race", "inner  RACE")]
    assert starts_by_class(*entries) == {"Inner race": [0, 800]}


def test_the_same_data_under_two_labels_is_refused(ramp):
    with pytest.raises(InputError, match=r"ramp\.h5: the same data is labelled both"):
        starts_by_class(Labelled(ramp, "a"), Labelled(ramp, "b"))


def test_a_span_outside_the_signal_is_refused(ramp):
    with pytest.raises(InputError, match="runs from 0 to 10 s"):
        starts_by_class(Labelled(ramp, "a", "", 11, 12))


@pytest.mark.parametrize(
    "labels",
    [
        np.array([b"rub", b"ok", b"rub"]),
        np.array([["rub"], ["ok"], ["rub"]], h5py.string_dtype()),
        np.array([7, 1, 7], h5py.enum_dtype({"ok": 1, "rub": 7})),
    ],
)
def test_a_stack_labels_its_own_records(tmp_path, labels):
    stack = np.arange(300.0).reshape(3, 100)
    path = write_archive(tmp_path / "a.h5", stack, "records", beside={"labels": labels})
    assert starts_by_class(Labelled(Source(path), None)) == {"rub": [0, 200], "ok": [100]}


def test_files_in_other_units_are_converted_and_bad_windows_left_out(tmp_path):
    signal = machine("healthy", 1)
    gappy = np.where(np.arange(8000) == 900, np.nan, signal * 9.80665)
    files = (
        write_archive(tmp_path / "a.h5", signal, unit="g"),
        write_archive(tmp_path / "b.h5", gappy, unit="m/s^2"),
    )
    heard = Listener()
    entries = [Labelled(Source(file), "ok") for file in files]
    examples, expects = gather_examples(entries, Recipe(), heard.context)
    assert expects.unit == "g"
    assert examples.windows[11:] == pytest.approx(examples.windows[2:10], abs=1e-5)
    assert "1 window was left out because data is missing" in heard.notices


def test_a_long_recording_is_sampled_from_end_to_end(tmp_path):
    source, heard = Source(write_archive(tmp_path / "a.h5", machine("healthy", 60))), Listener()
    examples, _ = gather_examples([Labelled(source, "ok")], Recipe(window_s=0.004), heard.context)
    assert "15,000 windows, of which a random 3,000" in heard.notices
    assert np.histogram(examples.origins.starts, 4, (0, 480_000))[0].min() > 650


def test_a_window_belongs_to_one_condition_so_it_cannot_be_both_learnt_and_held_out(ramp):
    found = starts_by_class(Labelled(ramp, "ok"), Labelled(ramp, "ok", "idle", 0, 4))
    assert sorted(found["ok"]) == list(range(0, 80_000, 800))


def test_a_mark_on_one_channel_leaves_the_others_to_the_longer_mark(tmp_path):
    path = write_archive(tmp_path / "a.h5", machine("healthy", 1, channels=3))
    entries = Labelled(Source(path), "ok"), Labelled(Source(path, channel=1), "hit", "", 0, 0.4)
    origins = gather_examples(entries, Recipe(per_channel=True), Context())[0].origins
    assert np.bincount(origins.channels[origins.labels == 0]).tolist() == [10, 6, 10]
