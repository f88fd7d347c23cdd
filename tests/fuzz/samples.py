"""Sound files for the fuzzer to spoil: by name, their bytes or a function that writes them."""

import io
import json
import os
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import h5py
import numpy as np
import pandas as pd
import soundfile

from faultlens.core.context import Context, Notice
from faultlens.core.errors import Cancelled
from faultlens.core.recording import Source
from faultlens.core.verdicts import Scanned, Verdicts
from faultlens.jobs.batch.journal import Journal
from faultlens.jobs.batch.parts import Part
from faultlens.jobs.catalogue import SHIPPED
from faultlens_resources import ICON
from gas_samples import ARCING, GASES, HEALTHY, HOT, LABORATORY
from signal_files import DATA, FRAME, RATE, TIME, WRITERS
from support import write_archive

STORED = Path(__file__).parents[1] / "stored"


def stored(*names):
    return {name.replace("/", "-"): (STORED / name).read_bytes() for name in names}


def lines(head, form, count=40):
    rows = (
        form.format(n=n, t=n / 1000, x=(n * 7 % 11 - 5) / 10, d=n % 28 + 1) for n in range(count)
    )
    return head + "".join(f"{row}\n" for row in rows)


def ending(*suffixes):
    return {name: write for name, write in WRITERS.items() if name.casefold().endswith(suffixes)}


def _columns(path):
    with h5py.File(path, "w") as file:
        file["a/matrix"] = np.arange(20.0).reshape(4, 5)
        file["a/matrix"].attrs["columns"] = GASES
        for name in GASES.split(","):
            file[f"b/{name}"] = np.arange(4)


def _frame():
    return pd.read_csv(io.StringIO(LABORATORY), parse_dates=["date"])


def _scanned(number):
    kinds = "i8", "i4", "u1", "i4", "f4", "f4", "u1"
    verdicts = Verdicts(*(np.arange(number, number + 60).astype(kind) for kind in kinds))
    return Scanned(f"{number}.h5", 8000.0, 800, None, ("Normal", "Rub"), False, verdicts)


def _journal(path):
    journal = Journal(False, Context())
    with patch.dict(os.environ, FAULTLENS_HOME=str(path.parent)):
        with suppress(Cancelled), journal.kept_for(SCAN_OUT, "terms"):
            for part, news in SCAN_NEWS.items():
                list(journal.recording(part, news))
            raise Cancelled
        next(path.parent.glob("cache/*.db")).rename(path)


SCAN_OUT = Path("verdicts.csv")
SCAN_NEWS = {
    Part(n, Source(Path(f"{n}.h5")), (1, 2)): [_scanned(n), Notice("Mind it.")] for n in range(4)
}
JOURNALS = {"journal.db": _journal}
SIGNAL_TEXTS = {
    **ending(".csv", ".txt", ".gz"),
    "titled.csv": lines(
        "Pump 7\nSample rate: 2.5 kHz\nDrive end,Fan end,rpm\n(g),mm/s,\n", "{x},{x},9"
    ),
    "clock.csv": lines("", "9,39,39,{n}100,{x},{x}"),
    "units.txt": lines("time\tx\ty\n", "{n} ms\t{x} g\t1,{d:02}0.5"),
    "paused.csv": lines("time,x\n", "{t},{x}") + lines("", "1{t},{x}"),
}
SIGNAL_ARCHIVES = {
    **ending(".h5", "v73.mat"),
    "native.h5": lambda p: write_archive(p, DATA, unit=["g", "V"], scale=[1, 2], rpm=1500),
    "stack.h5": lambda p: write_archive(
        p,
        DATA.reshape(6, 2, 100),
        "records",
        beside={"labels": [0, 1] * 3, "record_start_s": np.arange(6.0)},
        options={"compression": "gzip"},
    ),
    "timed.h5": lambda p: write_archive(p, DATA, "run/x", None, {"run/time": TIME + (TIME > 0.01)}),
}
SNAPSHOTS = {"2.h5": lambda p: write_archive(p, DATA, unit="g", rpm=900, start_time="23:59:01.5")}
SOUNDS = {
    **ending(".wav"),
    "long.wav": lambda p: soundfile.write(p, DATA.T, RATE, "FLOAT", format="RF64"),
    "a.flac": lambda p: soundfile.write(p, DATA.T, RATE),
}
SIGNAL_WORKBOOKS = {"a.xlsx": lambda p: FRAME[:40].to_excel(p, index=False)}
GAS_TEXTS = {
    "laboratory.csv": LABORATORY,
    "german.csv": "Report\nTransformer: T1\nDate;Time;H2;CH4;C2H6;C2H4;C2H2;kV;built;remark\n"
    + lines(";;ppm;ppm;ppm;ppm;ppm\n", "{d}.3.2024;10:{d:02};1.250,5;<1;ND;{n};0,5;220;1995;ok", 6),
    "sideways.csv": "date,4 Mar 2024,13/04/2024\n"
    + "".join(f"{g},1,2\n" for g in GASES.split(",")),
    "中文.csv": "设备名称,取样日期,氢气,甲烷,乙烷,乙烯,乙炔\n"
    + lines("", f"主变,2024年3月{{d}}日,{HOT}", 4),
}
GAS_WORKBOOKS = {
    "gases.xlsx": lambda p: _frame().to_excel(p, index=False),
    "errors.xlsx": lambda p: (
        _frame().assign(CO=["#DIV/0!", "1.480", 1, 2, 3]).to_excel(p, index=False)
    ),
}
GAS_ARCHIVES = {
    "fixed.h5": lambda p: _frame().to_hdf(p, key="frame"),
    "table.h5": lambda p: _frame().to_hdf(p, key="frame", format="table", data_columns=True),
    "columns.h5": _columns,
}
GAS_CASES = {"cases.csv": f"{GASES},fault,source\n{HEALTHY},NF,a\n{HOT},T3,a\n{ARCING},D2,b\n"}
LABELS = {
    "labels.csv": "file,label,condition,start_s,stop_s,channel,rpm,layout,sample_rate_hz\n"
    + lines("", "labels.csv,Normal,full,{t},1.5,0,1500,samples,8000 Hz", 4)
}
STATUS = [2, "7", "StatusNotification", {"status": "Faulted", "errorCode": "GroundFailure"}]
_QUOTED = json.dumps(STATUS).replace('"', '""').replace("{", "{{").replace("}", "}}")
CHARGER_LOGS = {
    "events.csv": lines("charger,time,event,station\n", "C{d},2024-03-{d:02} 10:00,Fault,S", 12),
    "status.csv": lines("charger;date;time;status;error\n", "C1;{d}/3/2024;1:00 pm;Faulted;X", 14),
    "frames.csv": lines("charger,timestamp,message\n", f'C1,17000000{{d:02}},"{_QUOTED}"', 5),
}
WEATHER = {"w.csv": lines("date,site,wind,rain,temp\n", "2024-03-{d:02},A,{n},T,{x}", 8)}
ORDERS = {
    "o.csv": lines("charger,reported,repaired,outage\n", "C{n},2024-03-{d:02},2024-04-01,{n}", 6)
}
CHARGER_LISTS = {"l.csv": lines("charger,site,model,quality\n", "C{n},A,M,{n}%", 6)}
READY = {"r.csv": lines("charger,failed,wind,kind,age\n", "C{n},1,{x},a,{n}", 8)}
FAULT_NAMES = {"f.txt": 'GroundFailure\n"Over, voltage"\n过温\n'}
FRAMES = {"call.json": json.dumps(STATUS), "payload.json": json.dumps(STATUS[3])}
_ABOUT = {
    "sequence": 1,
    "sample_rate_hz": 8000.0,
    "start_time": "2026-01-01T00:00:00Z",
    "scale": 2.0,
}
MESSAGES = {
    "text": json.dumps(
        _ABOUT | {"samples": [[1.0, None], [3.0, 4.0]], "channel_names": ["a", "b"]}
    ),
    "binary": json.dumps(_ABOUT | {"channels": 2, "format": "int16"}) + "\n" + "ab" * 8,
}
TYPED = {"typed.txt": "12.8,1480 rpm,m/s²,30m,Asia/Shanghai,2026-03-01T10:00:00+08:00,samples"}
CATALOGUE = {"catalogue.json": SHIPPED.model_dump_json()}
_CHOICE = {"signal": "x", "sample_rate_hz": 1.0, "unit": "g", "layout": None, "sensitivity_mv": 1.0}
_KIND = ascii((".h#", "signal", ("channels", "samples"), 2, (), None, ["8000"]))
IMPORTS = {
    "imports.json": json.dumps(
        {"format_version": 1, "by_kind": {_KIND: _CHOICE | {"signal": "signal"}}}
    )
}
LANGUAGE = {"language.json": '{"format_version": 1, "language": "zh_CN"}'}
GAS_LIMITS = {"gas-limits.toml": ICON.with_name("gas-limits.toml").read_bytes()}
