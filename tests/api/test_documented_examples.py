"""Every Python example in the docs is run, and must print the text block that follows it."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from faultlens.io.feeds.messages import decoded

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
END_OF_EXAMPLE = "=== next ==="


def blocks(page, language):
    """Each block in that language, with the text block that follows it, if one does."""
    found = BLOCK.findall((DOCS / page).read_text("utf-8"))
    following = [*found[1:], ("", "")]
    return [
        (code, after if kind_after == "text" else "")
        for (kind, code), (kind_after, after) in zip(found, following, strict=False)
        if kind == language
    ]


def test_no_page_has_examples_that_go_unrun():
    pages = [*DOCS.glob("*.md"), DOCS.parent / "README.md"]
    with_examples = {page.name for page in pages if blocks(page, "python")}
    assert with_examples == {"python.md", "architecture.md", "monitoring.md"}


def test_the_python_page_runs_as_a_plain_script_and_prints_what_it_shows(faultlens, tmp_path):
    for commands, _ in blocks("python.md", "sh"):
        for line in commands.splitlines():
            faultlens(*shlex.split(line)[1:])
    codes, printed = zip(*blocks("python.md", "python"), strict=True)
    (tmp_path / "script.py").write_text(f"print({END_OF_EXAMPLE!r})\n".join(codes), "utf-8")
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "script.py"], capture_output=True, encoding="utf-8"
    )
    assert done.stderr == ""
    assert done.stdout == f"{END_OF_EXAMPLE}\n".join(printed)


def test_a_job_runs_as_the_architecture_page_shows(rig, model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(rig / "fresh-knock.h5", "today.h5")
    shutil.copy(model, "pump.flmodel")
    ((code, _),) = blocks("architecture.md", "python")
    exec(code, {})
    assert "<Status.UNKNOWN: 2>: 60" in capsys.readouterr().out
    assert len((tmp_path / "verdicts.csv").read_text().splitlines()) == 61


def test_the_documented_mqtt_payload_is_read_back():
    names = {"json": json, "samples": np.arange(13.0 * 50).reshape(13, 50)}
    ((code, _),) = blocks("monitoring.md", "python")
    exec(code, names)
    header, samples = decoded(names["payload"])
    assert (header.sequence, header.sample_rate_hz, header.unit) == (41, 50_000, "g")
    np.testing.assert_array_equal(samples, names["samples"])
