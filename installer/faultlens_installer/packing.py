"""A .tar.xz that is compressed piece by piece, so that a new build compresses only what is new."""

import hashlib
import lzma
import os
import struct
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from faultlens_installer.workbench import CACHE

DATE = 1_767_225_600  # 2026-01-01, so that the same files give the same bytes
_LARGE_BYTES, _PIECE_BYTES = 4 << 20, 48 << 20
_RIM_BYTES = 12  # of an xz stream's header, and of its footer


def pack(
    root: Path, prefix: str, archive: Path, preset: int = 2, store: Path = CACHE / "pieces"
) -> None:
    """The archive holds `root` under the name `prefix`."""
    filters = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": preset}]
    store.mkdir(parents=True, exist_ok=True)

    def compressed(piece: bytes) -> Path:
        stored = store / hashlib.blake2b(piece, key=repr(filters).encode()).hexdigest()[:40]
        if not stored.exists():
            draft = stored.with_suffix(f".{id(piece)}")
            draft.write_bytes(lzma.compress(piece, filters=filters))
            draft.replace(stored)
        return stored

    pieces = filter(None, _tar_pieces(root, prefix))
    streams: list[Path] = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while batch := list(islice(pieces, 32)):
            streams += pool.map(compressed, batch)
    with archive.open("wb") as file:
        file.writelines(_as_one_stream(stream.read_bytes() for stream in streams))


def _tar_pieces(root: Path, prefix: str) -> Iterator[bytes]:
    """Cut between packages and round large files, whose pieces then serve under any name."""
    waiting, package = bytearray(), ""
    for path in (root, *sorted(root.rglob("*"))):
        name = prefix + str(path)[len(str(root)) :]
        next_package = name.partition("site-packages/")[2].split("/")[0] or "/".join(
            name.split("/")[:4]
        )
        if next_package != package:
            yield bytes(waiting)
            waiting, package = bytearray(), next_package
        member = _member(path, name)
        waiting += member.tobuf(tarfile.GNU_FORMAT)
        if member.size > _LARGE_BYTES:
            yield bytes(waiting)
            waiting = bytearray()
            with path.open("rb") as file:
                while piece := file.read(_PIECE_BYTES):
                    yield piece
        elif member.size:
            waiting += path.read_bytes()
        waiting += bytes(-member.size % tarfile.BLOCKSIZE)
    yield bytes(waiting + bytes(2 * tarfile.BLOCKSIZE))


def _member(path: Path, name: str) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.mtime, member.mode, member.uname, member.gname = DATE, 0o755, "root", "root"
    if path.is_symlink():
        member.type, member.linkname = tarfile.SYMTYPE, str(path.readlink())
    elif path.is_dir():
        member.type = tarfile.DIRTYPE
    else:
        status = path.stat()
        member.size, member.mode = status.st_size, 0o755 if status.st_mode & 0o100 else 0o644
    return member


def _as_one_stream(streams: Iterable[bytes]) -> Iterator[bytes]:
    """dpkg reads a single xz stream, so each piece's one block goes under a common index."""
    records, flags = [], b""
    for stream in streams:
        (index_words,) = struct.unpack("<I", stream[-8:-4])
        index_at = len(stream) - _RIM_BYTES - 4 * (index_words + 1)
        yield stream[_RIM_BYTES if flags else 0 : index_at]
        flags = stream[-4:-2]
        record = stream[index_at + 2 :]  # two sizes, each ending in a byte below 128
        ends = [at for at, byte in enumerate(record) if byte < 0x80]
        records.append(record[: ends[1] + 1])
    index = b"\0" + _varint(len(records)) + b"".join(records)
    index += bytes(-len(index) % 4)
    footer = struct.pack("<I", len(index) // 4) + flags
    yield index + _crc(index) + _crc(footer) + footer + b"YZ"


def _varint(number: int) -> bytes:
    return (
        bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
    )


def _crc(content: bytes) -> bytes:
    return struct.pack("<I", zlib.crc32(content))
