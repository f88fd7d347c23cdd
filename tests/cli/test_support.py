"""The self-test, the log, diagnostics and the choice of language."""

import json
import os
import subprocess
import sys
from zipfile import ZipFile

import pytest

from faultlens.core import log
from faultlens.core.context import Context
from faultlens.core.language import language
from faultlens.jobs.runner import run
from faultlens.jobs.support import selftest
from gas_samples import LABORATORY


def test_the_selftest_passes_and_leaves_the_users_folder_alone(faultlens, tmp_path):
    assert faultlens("selftest").count("passed") == 9
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["logs"]


def test_the_selftest_fails_on_a_wrong_answer(faultlens, monkeypatch):
    for slow in ("_network", "_window", "_forecast", "_report"):
        monkeypatch.setattr(selftest, slow, lambda folder: None)
    monkeypatch.setitem(selftest._HOT_OIL, "C2H2", 9000)
    assert "Diagnosing a gas sample: gave ['D" in faultlens("selftest", code=1)


def test_diagnostics_say_where_it_went_wrong_and_hold_no_plant_data(faultlens, tmp_path):
    (tmp_path / "secret-site.csv").write_text(LABORATORY.replace("North", "secret-unit"))
    faultlens("dga", "import", "secret-site.csv", "--by", "secret-person")
    assert "secret-other" in faultlens("dga", "show", "secret-other", code=2)
    run(lambda name, _: {}[name], "secret-value", Context())
    faultlens("diagnostics", "--out", "support.zip")
    with ZipFile("support.zip") as saved:
        facts, logged = json.loads(saved.read("system.json")), saved.read("faultlens.log").decode()
        everything = b"".join(map(saved.read, saved.namelist())).decode()
    assert facts["workspace"]["rows"]["gas_samples"] == 5
    assert "KeyError" in logged
    assert "dga/fleet.py" in logged
    assert "secret" not in everything
    assert str(tmp_path) not in everything


def test_the_log_rotates_and_a_folder_that_cannot_hold_it_stops_nothing(
    faultlens, tmp_path, monkeypatch
):
    monkeypatch.setattr(log, "_BYTES", 500)
    for _ in range(60):
        log.start_log("a program")
    assert [file.stat().st_size <= 500 for file in log.log_files()] == [True] * 5
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path / "a-file"))
    assert faultlens("dga", "sample", "H2=1", "CH4=1", "C2H6=1", "C2H4=1", "C2H2=0")


@pytest.mark.parametrize(
    ("system", "chosen", "spoken"),
    [
        ("zh_CN.UTF-8", "system", "zh_CN"),
        ("de_DE", "system", "en"),
        ("zh_CN", "en", "en"),
        ("C", "zh_CN", "zh_CN"),
    ],
)
def test_the_language_follows_the_setting_or_the_system(
    faultlens, monkeypatch, system, chosen, spoken
):
    faultlens("language", chosen)
    for name in ("FAULTLENS_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", system)
    assert language() == spoken


def test_words_are_chinese_and_output_files_stay_the_same(faultlens, tmp_path):
    def in_chinese(*words):
        speaking = os.environ | {"FAULTLENS_LANGUAGE": "zh_CN", "PYTHONUTF8": "1"}
        command = [sys.executable, "-m", "faultlens", "dga", *words]
        ended = subprocess.run(command, env=speaking, capture_output=True, encoding="utf-8")
        return ended.stdout + ended.stderr

    (tmp_path / "lab.csv").write_text(LABORATORY)
    faultlens("dga", "diagnose", "lab.csv", "--out", "en.csv")
    assert "高能放电" in in_chinese("diagnose", "lab.csv", "--out", "zh.csv")
    assert (tmp_path / "zh.csv").read_bytes() == (tmp_path / "en.csv").read_bytes()
    assert "No such" not in in_chinese("diagnose", "absent.csv", "--out", "zh.csv")
    assert in_chinese("diagnose").startswith("用法")
