"""Quick checks of the installers' sources. `installer/make.py check` tries the real thing."""

import re
import runpy
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from faultlens_desktop.app import system
from faultlens_installer import targets
from faultlens_installer.components import LICENCES, is_copyleft
from faultlens_installer.locks import read_lock
from faultlens_installer.pruning import kept
from faultlens_installer.workbench import CHECKOUT, SOURCES

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
LOCKS = sorted(path.stem for path in (SOURCES / "locks").iterdir())
RELOCK = "run `python installer/make.py lock`"


def versions(lock):
    return {pin.name: pin.version for pin in read_lock(lock)}


@pytest.mark.parametrize(("target", "platform"), [("windows", "win32"), ("linux", "linux")])
def test_the_locks_hold_every_dependency(target, platform):
    locked = versions(f"{target}-pypi")
    extras = [line for extra in targets.EXTRAS for line in PROJECT["optional-dependencies"][extra]]
    for needed in map(Requirement, PROJECT["dependencies"] + extras):
        if not needed.marker or needed.marker.evaluate({"sys_platform": platform}):
            assert canonicalize_name(needed.name) in locked, RELOCK
            assert locked[canonicalize_name(needed.name)] in needed.specifier, RELOCK
    assert not [name for name in locked if name.startswith(("nvidia", "cuda", "triton"))]


@pytest.mark.parametrize("target", targets.TARGETS)
def test_the_locks_hold_the_tested_versions(target):
    lines = (CHECKOUT / "constraints.txt").read_text().splitlines()
    pairs = (line.split("==") for line in lines if "==" in line)
    tested = {canonicalize_name(name): version for name, version in pairs}
    locked = {name: Version(each).public for name, each in versions(f"{target}-pypi").items()}
    assert {"torch", "numpy"} <= tested.keys() & locked.keys()
    assert locked == {name: tested.get(name, each) for name, each in locked.items()}, RELOCK


def test_the_locks_hold_what_the_targets_name():
    for name, target in targets.TARGETS.items():
        assert set(versions(f"{name}-conda")) == set(target.conda_packages)
        assert versions(f"{name}-conda")["python"].startswith(f"{targets.PYTHON}.")
    assert set(versions("linux-deb")) == set(targets.SYSTEM_PACKAGES)
    assert set(versions("notices-deb")) == set(targets.NOTICE_PACKAGES)
    assert versions("notices-pypi").items() <= versions("linux-pypi").items()


@pytest.mark.parametrize("lock", LOCKS)
def test_a_lock_has_hashes_and_no_address(lock):
    assert read_lock(lock)
    for pin in read_lock(lock):
        assert re.fullmatch(r"[\w.+-]+==[\w.+:~=-]+ --hash=sha256:[0-9a-f]{64}", str(pin))


def test_every_library_that_the_window_asks_for_is_carried():
    asked = {*system._ALWAYS.values(), *system._FOR_X11.values()}
    assert asked <= set(targets.SYSTEM_PACKAGES) <= set(LICENCES["spdx"])


def test_every_qt_module_that_the_window_imports_is_spared():
    sources = "".join(path.read_text("utf-8") for path in (CHECKOUT / "desktop").rglob("*.py"))
    modules = set(re.findall(r"PySide6(?:\.| import )Qt(\w+)", sources))
    assert "Widgets" in modules
    files = [f"PySide6/Qt{name}.{suffix}" for name in modules for suffix in ("pyd", "abi3.so")]
    assert kept(files, "packages") == files


@pytest.mark.parametrize(
    ("file", "is_kept"),
    [
        ("PySide6/translations/qtbase_zh_CN.qm", True),
        ("PySide6/Qt/translations/qtbase_zh_CN.qm", True),
        ("hdf5plugin/plugins/libh5sz3.dll", True),
        ("torch/testing/_internal/common_dtype.py", True),
        ("torch/bin/torch_shm_manager", True),
        ("torch/lib/torch_cpu.lib", False),
        ("scipy/signal/tests/test_windows.py", False),
        ("PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll", False),
        ("PySide6/Qt/lib/libQt6WaylandCompositor.so.6", False),
        ("PySide6/lupdate", False),
        ("reportlab/fonts/DarkGardenMK.pfb", False),
        ("_sounddevice_data/portaudio-binaries/libportaudio64bit-asio.dll", False),
    ],
)
def test_pruning_spares_what_is_used_and_drops_what_is_under_the_gpl(file, is_kept):
    assert bool(kept([file], "packages")) == is_kept


@pytest.mark.parametrize(
    ("licence", "is_refused"),
    [
        ("GPL-3.0-only", True),
        ("MIT AND AGPL-3.0-or-later", True),
        ("GPL-2.0-only OR GPL-3.0-only", True),
        ("LGPL-3.0-only", False),
        ("AFL-2.1 OR GPL-2.0-or-later", False),
        ("MIT AND GPL-3.0-or-later WITH GCC-exception-3.1", False),
    ],
)
def test_only_the_gpl_with_no_way_out_is_refused(licence, is_refused):
    assert is_copyleft(licence) == is_refused


def test_every_text_of_setup_is_in_both_languages():
    script = (SOURCES / "windows/setup.nsi").read_text("utf-8")
    said = re.findall(
        r'^!insertmacro Say (\w+) ".+" "(.+)"$',
        (SOURCES / "windows/messages.nsh").read_text("utf-8"),
        re.MULTILINE,
    )
    assert {name for name, _ in said} == set(re.findall(r"\$\((\w+)\)", script))
    assert all(re.search("[\u4e00-\u9fff]", chinese) for _, chinese in said)


def test_setup_changes_only_its_own_entry_of_the_path():
    path_with = runpy.run_path(str(SOURCES / "windows/setup_helper.py"))["path_with"]
    folder = r"C:\FaultLens"
    for path in ("", r"%SystemRoot%;;C:\FaultLens2;", "C:\\工具"):
        added = path_with(path, folder, True)
        assert added.split(";")[-1] == folder
        assert path_with(added, folder, True) == added
        assert path_with(added, folder, False) == path
    assert path_with("c:\\faultlens\\;D:\\", folder, False) == "D:\\"


@pytest.mark.skipif(sys.platform != "linux", reason="they need a shell")
def test_the_linux_scripts_parse_and_may_be_run():
    linux = SOURCES / "linux"
    scripts = [*linux.glob("bin/*"), *linux.glob("debian/p*"), linux / "add-to-menu"]
    assert len(scripts) > 3
    for script in scripts:
        assert script.stat().st_mode & 0o100
        subprocess.run(["sh", "-n", script], check=True)
