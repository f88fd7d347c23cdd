import json
import zipfile

import numpy as np
import pytest
import safetensors.numpy

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.home import home
from faultlens.core.labels import Labelled
from faultlens.core.recording import Source
from faultlens.io.labels import read_labels
from faultlens.jobs.marks import EditMarksSpec, ExportMarksSpec, edit_marks, export_marks
from faultlens.jobs.models import import_model, list_models, load_judge
from faultlens.store.library import free_path
from faultlens.store.model_file import load_model
from support import Listener


def rewritten(model, path, manifest=None, arrays=None):
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(path, "w") as new:
        fields = json.loads(old.read("manifest.json")) | (manifest or {})
        values = safetensors.numpy.load(old.read("arrays.safetensors")) | (arrays or {})
        kept = {name: value for name, value in values.items() if value is not None}
        new.writestr("manifest.json", json.dumps(fields))
        new.writestr("arrays.safetensors", safetensors.numpy.save(kept))
    return path


def test_a_model_is_a_manifest_and_safetensors_with_its_decoder(vae_model):
    with zipfile.ZipFile(vae_model) as archive:
        assert archive.namelist() == ["manifest.json", "arrays.safetensors", "examples.safetensors"]
        assert json.loads(archive.read("manifest.json"))["format_version"] == 3
    assert any(name.startswith("network.decoder") for name in load_model(vae_model).arrays)


def test_a_changed_byte_is_refused_or_changes_nothing(model, tmp_path):
    whole, original = model.read_bytes(), load_model(model)
    places = [*range(0, 60, 3), *range(60, len(whole), 40_000), *range(-160, 0)]
    refused = 0
    for place in places:
        damaged = bytearray(whole)
        damaged[place] ^= 0x55
        (tmp_path / "m").write_bytes(damaged)
        try:
            loaded = load_model(tmp_path / "m")
        except InputError:
            refused += 1
        else:
            assert loaded.manifest == original.manifest
            assert all(np.array_equal(loaded.arrays[k], v) for k, v in original.arrays.items())
    assert refused > 50


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"manifest": {"format_version": 4}}, "later FaultLens"),
        ({"manifest": {"threshold": "high"}}, "damaged"),
        ({"manifest": {"classes": []}}, "damaged"),
        ({"manifest": {"method": "ensemble"}}, "damaged"),
        ({"arrays": {"held_out_labels": np.zeros(3, "i2")}}, "damaged"),
        ({"arrays": {"tails.means": None}}, "damaged"),
        ({"arrays": {"tails.scales": np.ones(1)}}, "damaged"),
        ({"arrays": {"tails.scales": np.full(2, np.nan)}}, "damaged"),
        ({"arrays": {"network.classifier.bias": np.ones(5, "f4")}}, "damaged"),
    ],
)
def test_a_model_that_does_not_hold_together_is_refused(vae_model, tmp_path, change, message):
    with pytest.raises(InputError, match=f"odd.flmodel: .*{message}"):
        load_judge(rewritten(vae_model, tmp_path / "odd.flmodel", **change))


def test_a_default_model_that_lacks_any_array_is_refused(geared_model, tmp_path):
    for name in load_model(geared_model).arrays:
        with pytest.raises(InputError, match="damaged"):
            load_judge(rewritten(geared_model, tmp_path / "odd", arrays={name: None}))


def test_a_model_names_its_files_but_not_where_they_were_kept(rig, model):
    assert b"whine.h5" in model.read_bytes()
    assert rig.name.encode() not in model.read_bytes()


def test_the_library_overwrites_nothing_and_survives_a_damaged_member(model):
    paths = {import_model(model, Context()) for _ in range(2)}
    free_path("broken").write_text("not a model")
    heard = Listener()
    assert {entry.path for entry in list_models((), heard.context)} == paths
    assert len(paths) == 2
    assert "broken" in heard.notices


@pytest.mark.parametrize("name", ["../../up", "a/b:c*?", "CON", "..", "", "泵" * 300])
def test_any_name_stays_inside_the_library(name):
    path = free_path(name)
    path.touch()
    assert path.resolve().parent == (home() / "models").resolve()


def test_marks_are_kept_replaced_and_exported_as_labels(rig, tmp_path):
    source = Source(rig / "healthy.h5", "signal", 0, 8000, "g", ("channels", "samples"), 1480)
    first, renamed = Labelled(source, "Rub", "", 1, 2), Labelled(source, "=SUM(1,2)", "", 1, 2)
    other = Labelled(source, "正常")
    edit_marks(EditMarksSpec(add=(first, other)), Context())
    edit_marks(EditMarksSpec(add=(renamed,)), Context())
    assert edit_marks(EditMarksSpec(), Context()) == [other, renamed]

    table = export_marks(ExportMarksSpec((other, renamed), tmp_path / "marks.csv"), Context())
    assert "'=SUM" in table.read_text("utf-8")
    back = read_labels(Source(table))
    assert [(mark.label, mark.start_s) for mark in back] == [("正常", None), ("=SUM(1,2)", 1)]
    assert back[0].source.file.samefile(source.file)
    assert back[0].source.layout == source.layout
    assert back[0].source.rpm == 1480


def test_a_damaged_marks_file_is_left_as_it_is(rig):
    home().mkdir()
    (home() / "marks.json").write_text('{"marks": [')
    with pytest.raises(InputError, match="left as it is"):
        edit_marks(EditMarksSpec(add=(Labelled(Source(rig), "x"),)), Context())
    assert (home() / "marks.json").read_text() == '{"marks": ['
