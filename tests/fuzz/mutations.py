"""Seeded changes to a file: to its bytes, or to its structure so that a reader gets further."""

import gzip
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing, suppress

import h5py
import numpy as np
import safetensors.numpy

MOST_ADDED_BYTES = 2**20  # a larger file may rightly take longer than the cap
WORDS = [
    "", " ", "-", "0", "-0", "1", "-1", "1e308", "-1e308", "1e999", "1e-320", "nan", "inf",
    "2147483648", "9" * 19, "9" * 400, "9" * 5000, "0." + "0" * 400 + "1", "1,234", "1.234",
    "1,234.5", "1.234,5", "1 234", "1'234", "٣", "\uff11\uff12", "²", "①", "½", "5 g", "5 mg",
    "<1", "(3)", "#N/A", "=1+1", "'", '"', '""', '"a\nb"', "\0", "\r", "\ufeff", "\u2028", "İ",
    "ß", "ﬃ", "{0}", "%s", "\\", "/", "..", ".", "x" * 300, "a " * 90, "1 " * 3000, "1," * 3000,
    " " * 20_000 + "x", "1" * 20_000 + "x", "(" * 20_000, "[" * 5000, "time", "Time (ms)", "t",
    "rpm", "index", "fs", "00:00:00", "99:99:99", "9" * 400 + ":00:00", "0000-00-00",
    "9999-12-31", "1930-01-01", "2199-01-01", "03/04/05", "31.2.2024", "1 Foo 2020", "99999",
    "1700000000000", "㍿年㍿月", "samples,channels", "records,samples", "datetime64[x]",
    "datetime64[Y]", "时间", "1 kHz", "1:1:1.2.3",
]  # fmt: skip
NUMBERS = [
    0, 1, -1, 2, 255, 2**15, 2**16, 2**20, 2**24, 2**31 - 1, 2**32 - 1, 2**62, 2**63, 10**400,
]  # fmt: skip
FLOATS = [0.0, -0.5, 1e-300, 1e-9, 1e12, 1e38, 1e300, float("nan"), float("inf")]
ATTRIBUTES = [
    "sample_rate_hz", "fs", "dt", "fs_unit", "layout", "unit", "channel_names", "scale",
    "offset", "add_offset", "rpm", "duration", "start_time", "_FillValue", "sensor_positions_m",
    "class_names", "columns", "MATLAB_class", "pandas_type", "nblocks", "kind", "value_type",
    "index_kind", "faultlens_rates", "faultlens_origins", "faultlens_order",
]  # fmt: skip
DATASETS = [
    "time", "labels", "record_start_s", "fs", "channel_names", "signal", "records", "axis1",
    "index", "unit",
]  # fmt: skip
KINDS = ["f2", "f4", "f8", "i1", "i8", "u8", "?"]


def _bytes(data, random):
    at = random.randrange(1 + min(len(data), random.choice([64, 512, len(data), len(data)])))
    length, other = random.choice([1, 2, 4, 8, 64]), random.randrange(len(data) + 1)
    number = (random.choice(NUMBERS) % 256**length).to_bytes(
        length, random.choice(["little", "big"])
    )
    return random.choice(
        [
            data[:at],
            data[:at] + data[at + length :],
            data[:at] + number + data[at + length :],
            data[:at] + random.randbytes(1) + data[at + 1 :],
            data[:at] + data[other : other + length] + data[at + length :],
            data[:at] + data[other : other + length] * random.choice([1, 1000]) + data[at:],
        ]
    )


def _token(data, random):
    """A number or a word, in XML, TOML or any other text."""
    found = random.choice(list(re.finditer(rb"[\d.]+|[A-Za-z_]+", data)))
    new = random.choice([*WORDS, *map(str, NUMBERS * 4), "XFD", "ZZ"])
    return data[: found.start()] + new.encode() + data[found.end() :]


def _cell_address(data, random):
    found = random.choice(list(re.finditer(rb'(?<=<c r=")\w+', data)))
    new = random.choice(["A", "H", "ZZ", "XFD"]) + random.choice(["0", "50", "99999", "1048576"])
    return data[: found.start()] + new.encode() + data[found.end() :]


def _table(data, random):
    text = data.decode()
    separator = max(",;\t| ", key=lambda mark: text.count(mark) / (1 + 9 * (mark == " ")))
    rows = [line.split(separator) for line in text.split("\n")]
    at = random.randrange(min(len(rows), random.choice([3, len(rows)])))
    column, word = random.randrange(len(rows[at])), random.choice(WORDS)
    other = random.choice(random.choice(rows))
    match random.randrange(10):
        case 0 | 1 | 2:
            rows[at][column] = random.choice([word, word, other, rows[at][column] + word])
        case 3:
            for row in rows[at:]:
                row[column : column + 1] = [word[:500]]
        case 4:
            for row in rows:
                row[column : column + 1] *= random.choice([0, 2]) if len(word) % 2 else 2
        case 5:
            rows = [row[:column] + row[column + 1 :] for row in rows]
        case 6:
            rows = random.choice([rows[:at], rows[at:], rows[:at] + rows[at:][::-1]])
        case 7:
            rows[at:at] = [random.choice([[], [word[:500]], rows[0]])] * random.choice([1, 7, 200])
        case 8:
            separator = random.choice(",;\t| ")
        case 9:
            rows = list(zip(*(row for row in rows if len(row) == len(rows[at])), strict=True))
    encoding = random.choice(["utf-8"] * 12 + ["utf-16", "gb18030", "cp1252"])
    return "\n".join(map(separator.join, rows)).encode(encoding, "replace")


def _json(data, random):
    parent, key = (top := [json.loads(data)]), 0
    while isinstance(node := parent[key], dict | list) and node and random.random() < 0.9:
        parent, key = (
            node,
            random.choice(list(node) if isinstance(node, dict) else range(len(node))),
        )
    if random.random() < 0.1:
        del parent[key]
    else:
        alike = {str: WORDS, int: NUMBERS, float: FLOATS}.get(type(node), [[node] * 50])
        odd = [None, True, [], {}, [node], "\ud800", random.choice(WORDS + NUMBERS + FLOATS)]
        parent[key] = random.choice(alike if random.random() < 0.7 else odd)
    return json.dumps(top[0]).encode()


def _array(values, random):
    values, flat = np.array(values), np.ravel(values)
    match random.randrange(6):
        case 0:
            return values.astype(random.choice(KINDS))
        case 1:
            return random.choice([flat[:0], flat[:1], flat[1:], flat[0], values.T, values[None]])
        case 2:
            return random.choice([values[1:], values[..., 1:], values[::-1], values[:0]])
        case 3:
            return np.full_like(values, random.choice(NUMBERS + FLOATS))
        case 4:
            values[random.randrange(len(values)) :] += random.choice(NUMBERS + FLOATS)
    values.flat[random.randrange(values.size)] = random.choice(NUMBERS + FLOATS)
    return values


def _tensors(data, random):
    arrays = safetensors.numpy.load(data)
    name = random.choice(sorted(arrays))
    values = arrays.pop(name)
    if random.random() < 0.9:
        arrays[name] = np.array(_array(values, random), order="C")
    return safetensors.numpy.save(arrays)


def _zip(data, random):
    with zipfile.ZipFile(io.BytesIO(data)) as old:
        members = {name: old.read(name) for name in old.namelist()}
    telling = [name for name in members if re.search(r"json|sheet\d|content|\.safe", name)]
    name = random.choice([*members, *telling * 3])
    content = members.pop(name)
    if random.random() < 0.95:
        members[name] = _changed(content, random)
    with zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name, content in members.items():
            new.writestr(zipfile.ZipInfo(name), content)
    return result.getvalue()


def _hdf5(data, random):
    with h5py.File(result := io.BytesIO(data), "r+") as file:
        names = ["/"]
        file.visit(names.append)
        node = file[random.choice(names)]
        group = node if isinstance(node, h5py.Group) else node.parent
        size = random.choice([1, 2, 3, 40, *getattr(node, "shape", ()) * 3])
        odd = random.choice([*WORDS, *(NUMBERS + FLOATS) * 3])
        odd = random.choice([odd, odd, [odd] * size, np.arange(size), np.zeros(size, "i1,f4")])
        name = random.choice(DATASETS + list(group) * 3)
        match random.randrange(8):
            case 0 | 1 | 2:
                node.attrs[random.choice(ATTRIBUTES + list(node.attrs) * 4)] = odd
            case 3:
                del node.attrs[random.choice(list(node.attrs))]
            case 4:
                group.pop(name, None)
                group[name] = random.choice([odd, odd, h5py.SoftLink(random.choice(names))])
            case 5:  # vast, yet it takes no room
                group.pop(name, None)
                shape = [random.choice([size, 2**20, 2**30]) for _ in range(random.randint(1, 2))]
                kind = random.choice([*KINDS, "S9", "S99999", "i8,f4", "(9999,)f4,f4"])
                group.create_dataset(name, shape, kind, chunks=True)
            case _:
                name, attributes, values = node.name, dict(node.attrs), _array(node[()], random)
                del file[name]
                file.create_dataset(name, data=values).attrs.update(attributes)
    return result.getvalue()


def _database(data, random):
    with closing(sqlite3.connect(":memory:")) as base:
        base.deserialize(data)
        tables = base.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        (table,) = random.choice(tables)
        column = random.choice(base.execute(f"PRAGMA table_info({table})").fetchall())[1]
        changes = [
            f"DROP TABLE {table}",
            f"DELETE FROM {table}",
            f"ALTER TABLE {table} RENAME {column} TO other",
            f"UPDATE {table} SET {column} = 'x'",
            f"PRAGMA user_version = {random.randint(-2, 5)}",
            f"CREATE TRIGGER t BEFORE INSERT ON {table} BEGIN SELECT RAISE(ABORT, 'no'); END",
        ]
        base.executescript(random.choice(changes))
        return base.serialize()


def _gzip(data, random):
    return gzip.compress(_changed(gzip.decompress(data), random), 1, mtime=0)


_BY_SIGNATURE = {
    rb"PK": [_zip],
    rb"\x1f\x8b": [_gzip],
    rb"\x89HDF|\0{512}\x89HDF": [_hdf5],
    rb"SQLite": [_database],
    rb"(?s).{5}\0\0\0\{": [_tensors],
    rb"[\[{]": [_json, _json, _json, _token],
    rb"<worksheet": [_token, _token, _token, _cell_address],
    rb"<\?xml|\x93NUMPY|#|    ": [_token],
    rb"[^\0]*$": [_table, _table, _table, _token],
}


def _changed(data, random):
    knowing = next((ways for start, ways in _BY_SIGNATURE.items() if re.match(start, data)), [])
    for _ in range(3 if knowing and random.random() < 0.8 else 0):
        with suppress(Exception), np.errstate(all="ignore"):  # not every change fits every file
            return random.choice(knowing)(data, random)
    return _bytes(data, random)


def mutated(data, random):
    for _ in range(random.choice([1, 1, 1, 2, 2, 4])):
        if len(changed := _changed(data, random)) < len(data) + MOST_ADDED_BYTES:
            data = changed
    return data
