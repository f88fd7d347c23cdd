"""A short run of the fuzzer, and proof that it can fail."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
HERE = Path(__file__).parent


def run(*words):
    """In a new process, since one with threads must not fork."""
    paths = os.pathsep.join(filter(None, [str(HERE.parent), os.environ.get("PYTHONPATH")]))
    command, env = [sys.executable, "-P", *map(str, words)], os.environ | {"PYTHONPATH": paths}
    return subprocess.run(command, capture_output=True, text=True, env=env, check=False)


def test_every_reader_gives_a_result_or_names_the_file(tmp_path):
    done = run(HERE / "__main__.py", "--quick", "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(" refused") > 20


def test_each_kind_of_planted_fault_is_found(tmp_path):
    assert run(__file__, tmp_path).stdout.splitlines() == [
        "exception: IndexError",
        "nameless: no file is named: InputError",
        "loop: hang",
        "memory: MemoryError",
        "disk: runaway file",
        "crash: SIGSEGV",
    ]


def _fuzz_planted_faults(folder):
    from faultlens.core.errors import InputError
    from fuzz.harness import Caps, Target, fuzz

    def refuse(path):
        raise InputError("is bad.")

    faults = {
        "exception": lambda path: [][0],
        "nameless": refuse,
        "loop": lambda path: sum(iter(int, 1)),
        "memory": lambda path: bytearray(2**31),
        "disk": lambda path: os.truncate(path, 2**30),
        "crash": lambda path: ctypes.string_at(0),
    }
    for name, fault in faults.items():

        def read(path, fault=fault):
            return len(path.read_bytes()) >= 8 or fault(path)

        target = Target(read, {"a.txt": "a,b\n1,2\n"})
        tally = fuzz(target, 0, folder / name, 8, 60, Caps(cpu_s=0.2))
        print(f"{name}:", *(found.split(" at")[0] for found in tally.faults), flush=True)


if __name__ == "__main__":
    _fuzz_planted_faults(Path(sys.argv[1]))
