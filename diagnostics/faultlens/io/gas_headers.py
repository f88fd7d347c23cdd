"""What laboratories and monitors call the columns of a table of gases, and its faults."""

from itertools import pairwise

from faultlens.core.gases import KEY_GASES
from faultlens.core.tables import Role, TableKind
from faultlens.core.text import tr
from faultlens.io.tables.names import words_in

_GAS_NAMES = {
    "H2": "hydrogen, 氢气, 氢, wasserstoff",
    "CH4": "methane, 甲烷, methan",
    "C2H6": "ethane, 乙烷, ethan",
    "C2H4": "ethylene, ethene, 乙烯, ethylen, ethen",
    "C2H2": "acetylene, ethyne, 乙炔, acetylen, ethin",
    "CO": "carbon monoxide, 一氧化碳, kohlenmonoxid",
    "CO2": "carbon dioxide, 二氧化碳, kohlendioxid",
    "O2": "oxygen, 氧气, 氧, sauerstoff",
    "N2": "nitrogen, 氮气, 氮, stickstoff",
}
_BESIDE_A_GAS = words_in(
    "ppm ppmv ppb ul ml nl l m3 umol mol v vol % percent 10 6 x x10 per in oil gas gases dissolved "
    "dga conc concentration content level value result main tank 含量 浓度 体积分数 微升 升 油中 "
    "溶解"
)
_OTHER_ROLES = {
    "transformer": (
        "transformer id, transformer name, transformer no, transformer number, 设备名称, "
        "变压器名称, 变压器, 变压器编号, 设备编号, 主变, 主变编号, 运行编号, equipment id, "
        "equipment name, equipment no, asset id, asset name, asset, asset no, unit id, unit name, "
        "unit no, trafo, xfmr, tx, serial number, serial no, serial, sn, 出厂编号, 出厂序号, tag, "
        "asset number, equipment number, unit number, 主变名称, equipment, name, 名称, 设备, "
        "unit, id"
    ),
    "site": "substation, station, plant, 变电站, 变电站名称, 站名, 厂站",
    "phase": "相别, 相",
    "date": (
        "sample date, sampling date, date sampled, date of sampling, date of sample, sampled, "
        "sampled on, sampled at, 取样日期, 采样日期, 取样时间, 采样时间, 日期, timestamp, "
        "date time, test date, analysis date, 试验日期, 分析日期, 检测日期, 试验时间, 检测时间, "
        "监测时间, 化验日期, collection date, date collected, date drawn, probenahmedatum, datum"
    ),
    "time": "sample time, sampling time, 时间, zeit, uhrzeit",
    "built": (
        "year built, built year, year of manufacture, manufacture year, manufactured, mfg year, "
        "date of manufacture, commissioned, commissioning date, 出厂日期, 出厂年份, 投运日期, "
        "投运年份"
    ),
    "age": "age years, age yr, age y, transformer age, 运行年限, 运行年限 年, 役龄",
    "kv": "voltage kv, voltage, rated voltage, rated voltage kv, 电压等级, 电压等级 kv, 额定电压",
    "degassed": "degassing, after degassing, 脱气, 是否脱气",
    "remark": "remarks, note, notes, comment, comments, event, 备注, 说明",
}
_CASE_ROLES = {
    "label": "fault type, fault, 故障类型, 实际故障, 故障, class, actual fault, type",
    "source": "laboratory, lab, 来源",
}
_FAULT_NAMES = {
    "NF": "n, normal, no fault, healthy, 正常, 无故障",
    "PD": "partial discharge, corona, 局部放电, 局放, 电晕",
    "D1": "low energy discharge, sparking, 低能放电, 低能量放电, 火花放电",
    "D2": "high energy discharge, arcing, 高能放电, 高能量放电, 电弧放电",
    "T12": (
        "t1, t2, t1 t2, low temperature overheating, medium temperature overheating, "
        "middle temperature overheating, low to medium temperature overheating, 低温过热, "
        "中温过热, 中低温过热, 低中温过热"
    ),
    "T3": "high temperature overheating, 高温过热",
}
# Traditional forms, and those that scanning puts for them.
_SIMPLIFIED = str.maketrans("溫過熱電暈無髙屮", "温过热电晕无高中")
_FAULTS = {
    "".join(words_in(name)): code
    for code, names in _FAULT_NAMES.items()
    for name in (code, *names.split(", "))
}
_LITRES = {"l": 1, "ml": 1e-3, "ul": 1e-6, "nl": 1e-9, "m3": 1e3}
_SHARES = {"ppm": 1, "ppmv": 1, "ppb": 1e-3, "%": 1e4, "percent": 1e4}


def fault_code(label: str) -> str:
    """Or "" for one that is none of the six."""
    return _FAULTS.get("".join(words_in(label.translate(_SIMPLIFIED))), "")


def scale_of(text: str) -> float | None:
    """From the unit that it names to µL/L."""
    words = [word for word in words_in(text) if word != "per"]
    for gas, oil in pairwise(words):
        if gas in _LITRES and oil in _LITRES:
            return round(1e6 * _LITRES[gas] / _LITRES[oil], 9)
    return next((_SHARES[word] for word in words if word in _SHARES), None)


def names_a_transformer(title: str) -> bool:
    """Such as the first half of "Transformer: No. 1"."""
    spellings = "transformer", *_OTHER_ROLES["transformer"].split(", ")
    return " ".join(words_in(title)) in set(spellings) - {"name", "unit", "id", "名称"}


def _gas_roles() -> list[Role]:
    return [
        Role(gas, gas, names.split(", "), is_number=True, fillers=_BESIDE_A_GAS)
        for gas, names in _GAS_NAMES.items()
    ]


def sample_table() -> TableKind:
    titles = {
        "transformer": tr("Transformer"),
        "site": tr("Substation"),
        "phase": tr("Phase"),
        "date": tr("Date"),
        "time": tr("Time of day"),
        "built": tr("Year built"),
        "age": tr("Age"),
        "kv": tr("Voltage"),
        "degassed": tr("Degassed"),
        "remark": tr("Remark"),
    }
    formats = ("utc", "local", "yyyy", "yy", "mm", "dd", "hh", "ss", "time", "年月日")
    others = [
        Role(
            key,
            titles[key],
            names.split(", "),
            is_known_by_its_dates=key == "date",
            fillers=formats * (key == "date"),
        )
        for key, names in _OTHER_ROLES.items()
    ]
    return TableKind(
        [*_gas_roles(), *others], KEY_GASES, 3, may_have_summaries=True, may_lie_on_its_side=True
    )


def case_table() -> TableKind:
    label, source = (names.split(", ") for names in _CASE_ROLES.values())
    roles = [Role("label", tr("Fault"), label, required=True), Role("source", tr("Source"), source)]
    return TableKind([*_gas_roles()[: len(KEY_GASES)], *roles], KEY_GASES, len(KEY_GASES))
