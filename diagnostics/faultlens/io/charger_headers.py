"""The columns of each table about chargers, and the headers by which they are known."""

from typing import Literal

from faultlens.core.tables import Role, TableKind
from faultlens.core.text import tr

Part = Literal["log", "weather", "orders", "listed", "table"]


def _spellings(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Some operators reissue a station's id, so its name comes first.
_STATION = _spellings("station_name station_id station")
_CHARGER = (
    *_spellings(
        """charger_id charger_name charger_no charge_point_id charge_point_name charge_point
        charge_box_id charge_box_identity chargebox cp_id pile_id pile_name pile_no pile 充电桩编号
        充电桩名称 桩编号 充电桩 桩号 evse_id evse"""
    ),
    *_STATION,
    *_spellings(
        """device_id device_name device asset_id asset_name asset unit_id serial_number serial
        设备编号 设备名称 name id"""
    ),
)
# A row may have been created or received long after what it tells of.
_MOMENT = _spellings(
    """timestamp datetime event_time alarm_time alarm_dt event_dt local_time occurred_at
    occurred start_time started_at status_timestamp time_utc timestamp_utc logged_at alarm_ts ts
    when 告警时间 告警开始时间 发生时间 开始时间 时间 date event_date alarm_date start_date day 日期
    received_at created_at"""
)
_SITE = _spellings(
    """site site_name site_id location location_id area district address 站点 场站 区域 站点名称
    场站名称 充电站 充电站名称"""
)
_UNITS = _spellings("c f degc degf celsius deg mm cm in km h kmh kph mph m s ms hours hrs daily %")


def _charger(required: bool = True, also: str = "") -> Role:
    return Role("charger", tr("Charger"), (*filter(None, [also]), *_CHARGER), required)


def _number(key: str, title: str, spellings: str) -> Role:
    return Role(key, title, _spellings(spellings), is_number=True, fillers=_UNITS)


def _weather() -> list[Role]:
    return [
        _number(
            "wind",
            tr("Wind"),
            "wind_speed avg_wind_speed mean_wind_speed max_wind_speed wspd awnd wind_gust "
            "max_wind_gust spd_of_max_gust wind_force 风速 风力",
        ),
        _number(
            "precipitation",
            tr("Rain"),
            "total_precip precip prcp precipitation_sum rain rainfall total_rain 降水量 降水 "
            "降雨量 雨雪",
        ),
        _number("snow", tr("Snow"), "snowfall total_snow snowfall_sum 降雪量 降雪"),
        _number(
            "temperature",
            tr("Temperature"),
            "temp avg_temperature mean_temperature mean_temp avg_temp tavg temperature_2m_mean "
            "temperature_2m 平均气温 气温 温度 max_temperature max_temp tmax temperature_2m_max",
        ),
    ]


def _quality() -> Role:
    return _number("quality", tr("Hardware quality"), "hardware_quality quality_score 硬件质量")


def _outage() -> Role:
    spellings = "outage_hours power_outage_hours power_outage outage_duration 停电时长"
    return _number("outage", tr("Hours of outage"), spellings)


def _log() -> TableKind:
    event = """event_type event_name alarm_type alarm alarm_name alarm_code event_code fault
        fault_type fault_code 告警类型 告警名称 故障类型 告警内容 事件 action type code"""
    roles = (
        _charger(),
        Role("time", tr("Time"), _MOMENT, required=True),
        Role("event", tr("Event"), _spellings(event)),
        # It takes the date only when the time has a column of its own.
        Role("time_date", tr("Date"), _MOMENT),
        Role("error_code", tr("OCPP error code"), _spellings("error 错误码")),
        Role("status", tr("Status"), _spellings("connector_status state 状态")),
        Role("message", tr("Message"), _spellings("msg payload frame raw body description")),
        Role("station", tr("Station"), _STATION),
        # Plain "site", in --column, is the role of the weather and of the list.
        Role("charger_site", tr("Site"), _SITE),
        Role("simulated", tr("Simulated")),
    )
    return TableKind(roles, ("event", "error_code", "status", "message"), 1)


def _orders(also: str) -> TableKind:
    reported = """reported_at report_time opened opened_at created created_at raised raised_at
        报修时间 报告时间 date time timestamp 日期"""
    responded = """responded_at response_time handled handled_at acknowledged acknowledged_at
        dispatched dispatched_at started started_at 响应时间 处理时间"""
    repaired = """repaired_at repair_time repair_date resolved resolved_at completed completed_at
        fixed fixed_at closed closed_at 修复时间 完成时间"""
    return TableKind(
        (
            _charger(also=also),
            Role("reported", tr("Reported"), _spellings(reported), required=True),
            Role("responded", tr("Handled"), _spellings(responded)),
            Role("repaired", tr("Repaired"), _spellings(repaired)),
            _outage(),
        )
    )


def _ready() -> TableKind:
    label = "failure label is_failed is_fault fault faulty target y 是否故障 故障 标签"
    return TableKind(
        (
            _charger(required=False),
            Role("failed", tr("Failed"), _spellings(label), required=True),
            _number(
                "handling", tr("Timely handling"), "timely_handling_rate handling_rate 处理及时率"
            ),
            _number("repair", tr("Timely repair"), "timely_repair_rate repair_rate 维修及时率"),
            _quality(),
            _outage(),
            *_weather(),
            Role("row", tr("Row number"), _spellings("no index number 序号")),
        )
    )


def table_kind(part: Part, charger_header: str = "") -> TableKind:
    """`charger_header` is the log's, which the other tables are likely to share."""
    site = Role("site", tr("Site"), _SITE)
    if part == "weather":
        date = Role("date", tr("Date"), ("day", "日期", "time", *_MOMENT), required=True)
        return TableKind((date, site, *_weather()), [role.key for role in _weather()], 1)
    if part == "listed":
        model = Role(
            "model", tr("Charger model"), _spellings("charger_model type manufacturer vendor 型号")
        )
        roles = _charger(also=charger_header), site, model, _quality()
        return TableKind(roles, ("site", "model", "quality"), 1)
    return {"log": _log(), "orders": _orders(charger_header), "table": _ready()}[part]
