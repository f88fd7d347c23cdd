import csv
import json

import numpy as np
import pytest

from faultlens.chargers.merging import merged_log, merged_orders, merged_weather
from faultlens.core.context import Context, Notice
from faultlens.core.errors import InputError
from faultlens.core.tables import TableSource
from faultlens.io.charger_log import read_faults, read_log
from faultlens.io.charger_tables import read_orders, read_ready_table, read_weather
from faultlens.jobs.chargers.guessing import likeliest_part

CLEAN = [("A", "2025-03-13T08:00:00", "Trip"), ("B", "2025-03-14T21:30:00", "Boot")]


@pytest.fixture
def table(tmp_path):
    def table(text, encoding="utf-8", **choices):
        (tmp_path / "table.csv").write_text(text, encoding)
        return TableSource(tmp_path / "table.csv", **choices)

    return table


def heard(read, *arguments):
    events = []
    found = read(*arguments, Context(events.append))
    return found, "\n".join(event.message for event in events if isinstance(event, Notice))


def entries(log):
    rows = zip(log.charger, log.time, log.event, strict=True)
    return sorted((log.charger_names[c], str(time), log.event_names[e]) for c, time, e in rows)


@pytest.mark.parametrize(
    "text",
    [
        "charger,time,event\nA,2025-03-13 08:00,Trip\nB,2025-03-14 21:30,Boot\n",
        "Alarms\n\nStation Name;Date;Time;Alarm Type\n"
        "A;13.03.2025;8:00;Trip\n\nB;14.03.2025;21:30;Boot",
        "EVSE\tTimestamp\tDescription\nA\t3/13/2025 8:00 AM\tTrip\nB\t3/14/2025 9:30 PM\tBoot\n",
        "桩编号,告警时间,告警类型\nA,2025年3月13日 08:00,Trip\nB,2025年3月14日 21:30,Boot\n",
        "id,date,event,status\nA,2025-03-13 08:00,Trip,open\na ,2025-03-13 08:00,TRIP,shut\n"
        "B,2025-03-14 21:30,Boot,open\n",
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(table, text):
    assert entries(read_log(table(text), Context())) == CLEAN


def test_bad_rows_are_named_and_the_rest_are_used(table):
    lines = [",".join(row) for row in CLEAN]
    lines += [
        "A,soon,Trip",
        ",2025-03-13,Trip",
        "A,1970-01-01,Boot",
        "A,2025-03-13,",
        "A,2125-03-13,Trip",
    ]
    log, told = heard(read_log, table("\n".join(["charger,time,event", *lines])))
    assert entries(log) == CLEAN
    causes = (
        "not a date",
        "charger cell",
        "clock that was not set",
        "names no event",
        "in the future",
    )
    for number, (line, cause) in enumerate(zip(told.splitlines(), causes, strict=True), 4):
        assert f"table.csv: line {number}: " in line
        assert cause in line


STATUSES = ("Available", "NoError"), ("Faulted", "GroundFailure"), ("Charging", "WeakSignal")


def test_ocpp_reads_the_same_as_frames_as_payloads_and_as_columns(tmp_path):
    payloads = [{"connectorId": 1, "status": s, "errorCode": code} for s, code in STATUSES]
    frames = [[2, "id", "StatusNotification", payload] for payload in payloads]
    forms = {
        ("action", "msg"): [("StatusNotification", json.dumps(f)) for f in frames]
        + [("", '[3, "id", {}]'), ("StatusNotification", '[2, "id", "StatusNo')],
        ("payload",): [(json.dumps(payload),) for payload in payloads],
        ("status", "errorCode"): STATUSES,
        ("action", "Status", "Error Code"): [("StatusNotification", *own) for own in STATUSES],
    }
    for header, rows in forms.items():
        with (tmp_path / "ocpp.csv").open("w", newline="") as file:
            lines = (("CP", f"2025-01-0{day}T10:00:00Z", *row) for day, row in enumerate(rows, 1))
            csv.writer(file).writerows([("chargePointId", "timestamp", *header), *lines])
        log, told = heard(read_log, TableSource(tmp_path / "ocpp.csv"))
        assert [(time[9], event) for _, time, event in entries(log)] == [
            ("1", "Available"),
            ("2", "Faulted"),
            ("2", "GroundFailure"),
            ("3", "Charging"),
            ("3", "WeakSignal"),
        ]
        assert ("line 6: holds a damaged OCPP message" in told) == ("msg" in header)


def test_hourly_weather_becomes_daily(table):
    text = (
        "Date,Temp (°C),Rain (mm)\n2025-01-01 01:00,2,1.5\n2025-01-01 13:00,6,2\n2025-01-02,M,T\n"
    )
    weather = read_weather(table(text), Context())
    expected = [[np.nan, 3.5, np.nan, 4], [np.nan, 0, np.nan, np.nan]]
    assert np.array_equal(weather.values, expected, equal_nan=True)


def test_an_order_may_be_open_but_may_not_end_before_it_began(table):
    text = (
        "Box,Opened,Closed\nA,2025-01-05 10:00,2025-01-05\nB,2025-01-05,\nC,2025-01-05,2025-01-04\n"
    )
    orders, told = heard(read_orders, table(text), "Box")
    assert orders.charger.tolist() == ["A", "B"]
    assert "line 4: ends before it was reported" in told


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_list_of_faults_keeps_names_whole(table, encoding):
    file = table('Trip, hard \r\n\r\n"Relay, stuck"\n接地故障\n', encoding).file
    assert read_faults(file, Context()) == ("Trip, hard", "Relay, stuck", "接地故障")
    with pytest.raises(InputError, match="names no event"):
        read_faults(table("\n\n").file, Context())


def test_a_ready_table_takes_every_column_but_the_row_number(table):
    text = "No;Pile;Timely repair rate;Age;Make;Failure\n"
    text += "1;A;90%;2,5;X;yes\n2;B;70%;;Y;0\n3;C;5%;1;X;\n4;D;1%;1;X;maybe"
    ready, told = heard(read_ready_table, table(text))
    assert ready.columns == ("Timely repair rate", "Age", "Make = X", "Make = Y")
    assert ready.factors == ("repair", "", "", "")
    assert ready.values[0].tolist() == [90, 2.5, 1, 0]
    assert np.array_equal(ready.failed, [1, 0, np.nan], equal_nan=True)
    assert "line 5: “maybe” is not a failure label" in told


@pytest.mark.parametrize(
    ("header", "part"),
    [
        ("charger,site,time,event", "log"),
        ("id,timestamp,status", "log"),
        ("date,wind,rain", "weather"),
        ("charger,date,status,closed", "orders"),
        ("charger,timestamp,status,address", "listed"),
        ("charger,wind,failed", "table"),
    ],
)
def test_a_table_shows_what_it_holds(table, header, part):
    assert likeliest_part(table(f"{header}\n1,2,3\n"), Context()) == part


def daily(line, days=40):
    return "\n".join(line.format(day=np.datetime64("2024-03-01") + n, n=n) for n in range(days))


@pytest.mark.parametrize("wild", ["2026-03-05", "2004-03-05", "2042-03-05"])
def test_one_wild_date_is_named_and_left_out(table, wild):
    log, said = heard(
        read_log, table(f"charger,time,event\nA,{wild},Boot\n{daily('A,{day},Boot')}")
    )
    assert (str(log.time.min())[:10], str(log.time.max())[:10]) == ("2024-03-01", "2024-04-09")
    assert f"line 2: {wild}" in said


@pytest.mark.parametrize(
    ("header", "line", "names"),
    [
        ("id,charge_point_name,time,event", "{n},A,{day},Boot", ("A",)),
        ("station_name,pile_id,time,event", "East,P7,{day},Boot", ("P7",)),
        (
            "station_id,evse_id,time,event",
            "East,1,{day},Boot\nWest,1,{day},Boot",
            ("East 1", "West 1"),
        ),
        ("charger,created_at,Start Date,Start Time,event", "A,2024-05-02,{day},08:00,Boot", ("A",)),
    ],
)
def test_the_charger_and_the_time_come_from_the_right_columns(table, header, line, names):
    log = read_log(table(f"{header}\n{daily(line)}"), Context())
    assert (log.charger_names, len(np.unique(log.time))) == (names, 40)


def test_a_count_of_rows_is_not_taken_for_chargers(table):
    with pytest.raises(InputError, match="“id” would name 40 chargers"):
        read_log(table(f"id,which,time,event\n{daily('{n},A,{day},Boot')}"), Context())


def test_each_row_is_understood_alone(table):
    text = """charger,time,event,status,error_code,payload
A,2024-03-01,Fault,,E17,
A,2024-03-02,Fault,Unavailable,OtherError,
A,2024-03-03,MeterValues,,,"{""connectorId"": 1}"
A,2024-03-04,StatusNotification,,,"{""status"": ""Faulted"", ""error_code"": ""OverVoltage""}"
"""
    assert [(time[8:10], name) for _, time, name in entries(read_log(table(text), Context()))] == [
        ("01", "Fault"),
        ("02", "Fault"),
        ("02", "OtherError"),
        ("02", "Unavailable"),
        ("03", "MeterValues"),
        ("04", "Faulted"),
        ("04", "OverVoltage"),
    ]


def test_no_all_clear_comes_of_looking_in_the_wrong_place(table, faultlens, tmp_path):
    file = table(f"charger,time,status,description\n{daily('A,{day},Available,Fault')}").file
    assert "--faults" in faultlens("chargers", "forecast", file, code=2)
    (tmp_path / "faults.txt").write_text("Fault")
    assert "1 already failing" in faultlens("chargers", "forecast", file, "--faults", "faults.txt")


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("charger,alarm,created_at,resolved_at\nA,Trip,2024-01-01,", "log"),
        ("charger,site,type,created_at\nA,East,DC,2024-01-01\nB,East,AC,2024-01-01", "listed"),
        ("charger,reported,type\nA,2024-01-01,repair", "orders"),
        ("charger,date,type,wind,failed\nA,2024-01-01,DC,3,1", "table"),
        ("Fault\nTrip", None),
    ],
)
def test_a_vague_header_does_not_decide_what_a_table_is(table, text, part):
    assert likeliest_part(table(text), Context()) == part


def test_overlapping_exports_lose_nothing_and_double_nothing(table):
    def rain(hours):
        rows = (f"2024-03-01 {hour}:00,1" for hour in hours)
        return read_weather(table("\n".join(["date,rain", *rows])), Context())

    assert merged_weather(rain(range(24)), rain([22, 23])).values[:, 1].tolist() == [24]
    text = "charger,reported,repaired,outage\nA,2024-02-01,2024-02-02,5\nA,2024-02-01,,2"
    orders = read_orders(table(text), "", Context())
    assert merged_orders(orders, orders).outage_hours.tolist() == [5, 2]
    exact, saved_again = (
        read_log(table(f"charger,time,event\nA,2024-03-01 08:15{seconds},Trip"), Context())
        for seconds in (":42", "")
    )
    for pair in ((exact, saved_again), (saved_again, exact)):
        assert entries(merged_log(*pair)) == entries(exact)


def test_an_empty_column_of_times_does_not_make_a_list_a_log(table):
    text = "station,address,status,timestamp,port\nA,East,up,,1\nA,East,up,,2"
    assert likeliest_part(table(text), Context()) == "listed"


def test_totals_units_and_notes_are_not_chargers(table):
    text = "charger,wind,make,failed\n,km/h,,\nA,3,X,1\nB,4,Y,\nTotal,7,,\nAs of March,,,"
    ready, told = heard(read_ready_table, table(text))
    assert (ready.chargers, ready.columns) == (("A", "B"), ("wind (km/h)", "make = X", "make = Y"))
    assert "line 5: is a summary" in told


@pytest.mark.parametrize(
    ("header", "lacks"),
    [
        ("which,time,event", "charger"),
        ("charger,time,what", "at least 1 of event, error_code, status, message"),
        ("charger,at,what", "time; at least 1 of event, error_code, status, message"),
    ],
)
def test_a_missing_column_is_named_with_what_would_serve(table, header, lacks):
    with pytest.raises(InputError, match=f"lacks a column for {lacks}. Its columns are"):
        read_log(table(f"{header}\nA,1,2"), Context())
