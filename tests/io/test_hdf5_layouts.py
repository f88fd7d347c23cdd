import itertools

import h5py
import hdf5plugin
import numpy as np
import pytest

from faultlens.core.errors import InputError
from faultlens.core.recording import Source
from faultlens.io.archives import describe, open_recording, survey
from support import write_archive

VALUES = np.random.default_rng(0).integers(1, 120, (3, 500))


def read_all(path, **said):
    with open_recording(Source(path, **said)) as recording:
        return recording.read(recording.channels, 0, recording.info.total_samples)


@pytest.mark.parametrize("dtype", ["i1", "<i2", ">i2", "u2", "i8", "f2", ">f4", "f8"])
@pytest.mark.parametrize("transposed", [False, True])
def test_either_orientation_and_any_number_type(tmp_path, dtype, transposed):
    data = (VALUES.T if transposed else VALUES).astype(dtype)
    values = read_all(write_archive(tmp_path / "振动.h5", data, "测点/data"))
    assert values.dtype == np.float32
    assert np.array_equal(values, VALUES)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_any_stretch_of_a_stack_in_any_axis_order(tmp_path, order):
    stack = np.arange(1, 1 + 7 * 2 * 40).reshape(7, 2, 40)
    labels = {"labels": [0, 1, 0, 1, 0, 1, 0]}
    path = write_archive(tmp_path / "a.h5", stack.transpose(order), "x", beside=labels)
    timeline = np.hstack(list(stack))
    with open_recording(Source(path)) as recording:
        assert (recording.info.records, recording.info.channels) == (7, 2)
        for start, stop in [(0, 280), (5, 9), (35, 45), (40, 80), (39, 201), (279, 280)]:
            assert np.array_equal(
                recording.read(range(1, 2), start, stop), timeline[1:, start:stop]
            )


@pytest.mark.parametrize(
    ("name", "shape", "beside", "layout"),
    [
        ("data", (300, 1024), {}, "records,samples"),
        ("data", (2000, 256), {}, "records,samples"),
        ("records", (20, 1024), {}, "records,samples"),
        ("signal", (3, 70_000), {"labels": ["acc", "acc", "mic"]}, "channels,samples"),
        ("recorded_accel", (20, 1024), {}, "channels,samples"),
        ("signal", (128, 1024), {}, "channels,samples"),
        ("data", (1024, 40), {"labels": np.arange(40) % 2}, "samples,records"),
        ("data", (1024, 3), {"labels": np.arange(1024) % 2}, "samples,channels"),
        ("data", (3, 1024), {"labels": ["x", "y", "z"]}, "channels,samples"),
        ("data", (100, 300), {"time": np.arange(100.0)}, "samples,channels"),
    ],
)
def test_the_layout_is_read_from_the_evidence(tmp_path, name, shape, beside, layout):
    path = write_archive(tmp_path / "a.h5", np.ones(shape, "f4"), name, beside=beside)
    assert ",".join(describe(Source(path)).layout) == layout


def test_the_user_can_overrule_the_layout(tmp_path):
    path = write_archive(tmp_path / "a.h5", VALUES)
    assert np.array_equal(read_all(path, layout=("records", "samples")), VALUES.reshape(1, -1))
    with pytest.raises(InputError, match="does not fit an array of shape 3 × 500"):
        read_all(path, layout=("samples",))


@pytest.mark.parametrize(
    "attributes",
    [
        {"fs": 2000},
        {"Fs": [2000.0]},
        {"sample_freq": "2000"},
        {"sampleRateHz": np.float32(2000)},
        {"Sampling Rate": np.bytes_(b"2 kHz")},
        {"SamplingFrequency[kHz]": 2},
        {"dt": 0.0005},
        {"dt_ms": 0.5},
        {"dt": 0.5, "dt_unit": "ms"},
        {"sample_rate": 2, "sample_rate_units": "kHz"},
        {"采样率": 2000},
    ],
)
@pytest.mark.parametrize("holder", ["plant/x", "plant", "/"])
def test_the_rate_is_found_under_its_many_names(tmp_path, attributes, holder):
    path = write_archive(tmp_path / "a.h5", VALUES, "plant/x", rate=None)
    with h5py.File(path, "a") as file:
        file[holder].attrs.update(attributes)
    info = describe(Source(path))
    assert info.sample_rate_hz == 2000
    assert info.stated_rates[0].origin.endswith(next(iter(attributes)))


@pytest.mark.parametrize(
    ("beside", "rate"),
    [
        ({"fs": 2000}, 2000),
        ({"time_ms": np.arange(500) / 2}, 2000),
        ({"timestamp": 1.7e9 + np.arange(500) / 250}, 250),
        ({"time": np.arange(500) / 2}, None),
        ({"time_s": np.arange(500.0) ** 2}, None),
        ({"rate": 25}, None),
        ({"fs": 0}, None),
        ({"Time (s)": np.arange(500) / 2}, 2),
    ],
)
def test_a_rate_is_taken_from_neighbours_only_when_it_is_certain(tmp_path, beside, rate):
    path = write_archive(tmp_path / "a.h5", VALUES, "x", rate=None, beside=beside)
    assert describe(Source(path)).sample_rate_hz == rate


def test_the_user_settles_rates_that_disagree(tmp_path):
    path = write_archive(tmp_path / "a.h5", VALUES, rate=None, fs=500, dt=0.001)
    with pytest.raises(InputError, match=r"disagree: 1000 Hz \(signal@dt\), 500 Hz \(signal@fs\)"):
        read_all(path)
    assert describe(Source(path, sample_rate_hz=500)).sample_rate_hz == 500


def test_scale_offset_and_fill_value_apply(tmp_path):
    data = np.array([[2, -999, 4] * 20], "i2")
    said = {"scale_factor": 0.5, "add_offset": 10, "_FillValue": -999}
    values = read_all(write_archive(tmp_path / "a.h5", data, **said))
    assert np.array_equal(values[0, :3], [11, np.nan, 12], equal_nan=True)


@pytest.mark.parametrize(
    "options", [{"compression": "gzip"}, hdf5plugin.Blosc(), hdf5plugin.LZ4(), hdf5plugin.Zstd()]
)
def test_compressed_archives_read(tmp_path, options):
    assert np.array_equal(
        read_all(write_archive(tmp_path / "a.h5", VALUES, options=options)), VALUES
    )


def test_one_of_several_signals_must_be_chosen(tmp_path):
    path = tmp_path / "a.h5"
    with h5py.File(path, "w") as file:
        file.attrs["fs"] = 100
        file["x"], file["y"] = VALUES[:2]
    with pytest.raises(InputError, match="--signal: x, y"):
        read_all(path)
    assert np.array_equal(read_all(path, signal="/y"), VALUES[1:2])


def test_oddities_do_not_hide_the_rest_of_the_tree(tmp_path):
    path = write_archive(tmp_path / "a.h5", VALUES)
    with h5py.File(path, "a") as file:
        file["dangling"] = h5py.SoftLink("/nowhere")
        file["elsewhere"] = h5py.ExternalLink("gone.h5", "/x")
        file["loop/again"] = file.create_group("loop")
        file.create_dataset("ragged", (50,), h5py.vlen_dtype("f4"))
        file.create_dataset("empty", data=h5py.Empty("f4"))
        file.create_dataset("sparse", (10**12,), "f4", chunks=(4096,))
    assert [info.path for info in survey(path).signals] == ["signal", "sparse"]


@pytest.mark.parametrize(("name", "rate"), [("records", 8000), ("data", 8000), ("records", None)])
def test_a_time_for_each_record_is_not_a_time_for_each_sample(tmp_path, name, rate):
    times = {"timestamps": 1.7e9 + 60 * np.arange(200)}
    info = describe(Source(write_archive(tmp_path / "a.h5", np.ones((200, 99)), name, rate, times)))
    assert (info.layout, info.sample_rate_hz) == (("records", "samples"), rate)


def test_a_small_dataset_with_its_own_rate_does_not_outrank_the_signal(tmp_path):
    path = write_archive(tmp_path / "a.h5", np.ones(300), "tacho", beside={"acc/x": np.ones(9000)})
    with pytest.raises(InputError, match="several signals"):
        describe(Source(path))
    with h5py.File(path, "a") as file:
        file["acc"].attrs["fs"] = 100
    assert describe(Source(path)).path == "acc/x"


def test_counts_take_their_scale_from_where_they_take_their_unit(tmp_path):
    beside = {"scale": [0.5], "offset": -1, "unit": "g"}
    path = write_archive(tmp_path / "a.h5", VALUES, beside=beside)
    assert np.array_equal(read_all(path), VALUES / 2 - 1)


def test_a_channel_has_its_own_unit_and_scale(tmp_path):
    path = write_archive(tmp_path / "a.h5", VALUES, unit=["g", "mg", "V"], scale=[1, 2, 3])
    assert describe(Source(path, channel=1)).unit == "mg"
    assert describe(Source(path)).unit == "g, mg, V"
    assert np.array_equal(read_all(path, channel=1), 2 * VALUES[1:2])


@pytest.mark.parametrize(("fill", "read"), [(-1, -1), (-32768, np.nan)])
def test_a_fill_value_that_a_real_count_can_equal_is_data(tmp_path, fill, read):
    data = np.array([5, fill] * 20, "i2")
    path = write_archive(tmp_path / "a.h5", data, options={"fillvalue": fill, "chunks": (8,)})
    assert np.array_equal(read_all(path)[0, :2], [5, read], equal_nan=True)
