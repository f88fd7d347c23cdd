import json
import lzma
import random
import tarfile
from io import BytesIO

import pytest

from faultlens_installer import packing, paperwork
from faultlens_installer.checks.chroot import network_calls
from faultlens_installer.components import Component
from faultlens_installer.product import Product
from faultlens_installer.workbench import files_under, place


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "_LARGE_BYTES", 2000)
    monkeypatch.setattr(packing, "_PIECE_BYTES", 1500)
    chance, tree = random.Random(0), tmp_path / "tree"
    for number in range(140):  # more pieces than one byte of the index counts
        name = f"site-packages/package{number}/{'模' * chance.randrange(1, 60)}.py"
        place(tree / name, chance.randbytes(chance.choice((0, 1, 512, 700, 4000))))
    place(tree / "run", "#!/bin/sh\n", 0o700)
    (tree / "link").symlink_to("run")
    return tree


def test_the_pieces_make_one_stream_that_holds_every_file(tree, tmp_path):
    packing.pack(tree, "top", tmp_path / "all.tar.xz", store=tmp_path / "store")
    stream = lzma.LZMADecompressor()
    content = stream.decompress((tmp_path / "all.tar.xz").read_bytes())
    assert stream.eof
    assert not stream.unused_data
    with tarfile.open(fileobj=BytesIO(content)) as archive:
        assert archive.getmember("top/run").mode == 0o755
        assert archive.getmember("top/link").linkname == "run"
        for file in files_under(tree):
            assert archive.extractfile(f"top/{file}").read() == (tree / file).read_bytes()


def test_a_new_build_compresses_only_what_changed(tree, tmp_path):
    store, archive = tmp_path / "store", tmp_path / "all.tar.xz"
    packing.pack(tree, "top", archive, store=store)
    pieces = len(files_under(store))
    place(tree / "run", "changed", 0o700)
    packing.pack(tree, "top", archive, store=store)
    assert len(files_under(store)) == pieces + 1
    with tarfile.open(archive) as packed:
        assert packed.extractfile("top/run").read() == b"changed"


def test_the_papers_name_each_component_and_give_each_text_once(tmp_path):
    text = (place(tmp_path / "LICENSE", "Do as you please."),)
    components = [
        Component("first", "1.0", "MIT", "pkg:pypi/first@1.0", "0" * 64, text),
        Component("second", "", "OFL-1.1", "", "", text),
    ]
    notices = paperwork.notices(components)
    assert "first 1.0: MIT\nsecond: OFL-1.1" in notices
    assert notices.count("Do as you please.") == 1
    listed = paperwork.cyclonedx(Product("2.0", "abc", tmp_path, tmp_path), components)
    first, second = json.loads(json.dumps(listed))["components"]
    assert first["hashes"] == [{"alg": "SHA-256", "content": "0" * 64}]
    assert set(second) == {"type", "bom-ref", "name", "licenses"}


def test_a_trace_tells_the_network_from_the_screen():
    local = '7 connect(3, {sa_family=AF_UNIX, sun_path="/tmp/.X11-unix/X0"}, 20) = 0'
    outward = "7 socket(AF_INET6, SOCK_DGRAM|SOCK_CLOEXEC, IPPROTO_IP) = 4"
    assert network_calls(f"{local}\n{outward}\n") == [outward]
