"""The Linux installers on a bare Debian, as a plain user."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from faultlens_installer.checks.screen import EXERCISE, SOCKETS, photograph_demo, wait_until
from faultlens_installer.targets import LINUX_HOME
from faultlens_installer.workbench import CACHE, cached, emptied, files_under, require, run, stage

_ROOT = CACHE / "debian-trial"
_SUITE, _USER = "bookworm", "plant"
_HOME = _ROOT / "home" / _USER
_DATA = _HOME / ".local/share/FaultLens"
_UNIT = "faultlens-monitor@.service"
_TO_ITSELF = """
import socket
server = socket.create_server(("127.0.0.1", 0))
socket.create_connection(server.getsockname())
"""


def bare_debian() -> Path:
    return cached(
        "debian", _SUITE, lambda root: run("debootstrap", "--variant=minbase", _SUITE, root)
    )


def network_calls(trace: str) -> list[str]:
    """Every socket that could leave the machine, and a name's lookup needs one too."""
    return [line for line in trace.splitlines() if re.search("AF_(INET|PACKET)", line)]


def try_out(deb: Path, archive: Path, base: Path) -> None:
    with stage("Debian: a fresh chroot"):
        _fresh_chroot(base)
    with stage("Debian: install the .deb"):
        before = _system_files()
        shutil.copy(deb, _ROOT / "tmp")
        run("chroot", _ROOT, "dpkg", "--force-unsafe-io", "--install", f"/tmp/{deb.name}")
        run("desktop-file-validate", _ROOT / "usr/share/applications/faultlens.desktop")
        require((_ROOT / "lib/systemd/system" / _UNIT).exists(), "there is no systemd unit")
        require(not list(_ROOT.glob("etc/systemd/**/faultlens*")), "the monitor is on by default")
        run("chroot", _ROOT, "test", "-f", "/usr/share/doc/faultlens/manual/installing.md")
    with stage("Debian: selftest"):
        run(*_as_user("faultlens", "selftest"))
    with stage("Debian: the pruned libraries"):
        shutil.copy(EXERCISE, _HOME)
        run(*_as_user(f"/{LINUX_HOME}/bin/faultlens-python", EXERCISE.name))
    with stage("Debian: the demo, traced"):
        _trace_demo()
    with stage("Debian: the unit's command"):
        _monitor_as_the_unit_does()
    with stage("Debian: purge"):
        data = files_under(_DATA)
        run("chroot", _ROOT, "dpkg", "--purge", "faultlens")
        require(not (left := _system_files() ^ before), f"the purge left {sorted(left)[:9]}")
        require(files_under(_DATA) == data, "the purge changed the user's data")
    with stage("Debian: the archive, with no root"):
        _try_archive(archive)


def _fresh_chroot(base: Path) -> None:
    run("cp", "--archive", "--no-target-directory", base, emptied(_ROOT))
    run("chroot", _ROOT, "useradd", "--create-home", _USER)
    run("mount", "-t", "proc", "proc", _ROOT / "proc")
    run("mount", "-t", "tmpfs", "tmpfs", _ROOT / "dev/shm")
    run("mount", "--mkdir", "--bind", SOCKETS, f"{_ROOT}{SOCKETS}")


def _system_files() -> set[str]:
    return {f"{top}/{file}" for top in ("etc", "opt", "usr") for file in files_under(_ROOT / top)}


def _as_user(*words: str, language: str = "en") -> list[str]:
    return [
        *("chroot", f"--userspec={_USER}:{_USER}", str(_ROOT), "env", "-i", f"-C/home/{_USER}"),
        *(f"HOME=/home/{_USER}", "PATH=/usr/bin:/bin", "LANG=C.UTF-8", f"LANGUAGE={language}"),
        *(f"DISPLAY={os.environ['DISPLAY']}", *words),
    ]


def _trace_demo() -> None:
    log = CACHE / "demo.trace"
    tracer = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=%network,execve", f"-o{log}"]
    run(*tracer, *_as_user(f"/{LINUX_HOME}/bin/faultlens-python", "-c", _TO_ITSELF))
    require(network_calls(log.read_text()), "the trace misses a connection that was made")
    traced = subprocess.Popen([*tracer, *_as_user("faultlens-desktop", "--demo")])
    photograph_demo(_DATA, "linux-demo")
    os.kill(int(log.read_text().split(maxsplit=1)[0]), signal.SIGTERM)
    require(traced.wait(60) == 0, "the app did not end cleanly")
    trace = log.read_text()
    require("faultlens.io.probe" in trace, "the trace does not follow the app's children")
    require(not (calls := network_calls(trace)), f"the demo used the network: {calls[:9]}")


def _monitor_as_the_unit_does() -> None:
    unit = (_ROOT / "lib/systemd/system" / _UNIT).read_text()
    (command,) = re.findall("^ExecStart=(.*)", unit, re.MULTILINE)
    run(*_as_user("faultlens", "asset", "Pump", "--source", "demo:storm", "--start"))
    monitor = subprocess.Popen(_as_user(*command.split()), stdout=subprocess.DEVNULL)

    def has_events() -> bool:
        run(*_as_user("faultlens", "events", "--out", "events.csv"))
        return ",Pump," in (_HOME / "events.csv").read_text()

    wait_until(has_events, "the monitor stored no event")
    monitor.terminate()
    require(monitor.wait(60) == 0, "the monitor did not stop cleanly")


def _try_archive(archive: Path) -> None:
    shutil.rmtree(_DATA)
    run("tar", "-xf", archive, "-C", emptied(_HOME / "my tools"))
    run(*_as_user("my tools/faultlens/add-to-menu"))
    run("desktop-file-validate", _HOME / ".local/share/applications/faultlens.desktop")
    run(*_as_user(".local/bin/faultlens", "selftest"))
    subprocess.Popen(_as_user(".local/bin/faultlens-desktop", "--demo", language="zh_CN"))
    photograph_demo(_DATA, "linux-archive-chinese")
