"""The commands that should answer at once."""

from harness import COMMAND, Row, command, medians, python


def rows(inputs):
    usual, long = map(inputs.plant, seconds := inputs.sizes())
    imports, usage, *infos = medians(
        lambda: python("-c", "import numpy, h5py").named("importing numpy and h5py"),
        lambda: command("--help"),
        lambda: command("info", usual),
        lambda: command("info", long),
        turns=5,
    )
    assert "scan" in usage.result
    yield Row("--help", COMMAND, "", usage, imports, at_most=1.5)
    for length, info in zip(seconds, infos, strict=True):
        assert "13" in info.result
        yield Row("info", COMMAND, f"{length} s", info, imports, at_most=3)
