"""A row as a line of text, and as plain data."""


def line(row):
    ours = row.ours
    memory = f"{ours.peak_mb:.0f} MB" if ours.peak_mb else ""
    processor = f"cpu {_number(ours.cpu_s)}" if ours.cpu_s is not None else ""
    text = f"  {row.feature:44} {row.way:8}{row.size:>18}{_amount(ours):>10}"
    text += f"{processor:>11}{memory:>9}"
    if row.beside:
        text += f"  {_number(row.ratio):>7} × {row.beside.name}, {_amount(row.beside)}"
    if row.at_most is not None:
        text += f"  [{'MISSED' if row.is_missed else 'met'}: {_number(row.at_most)} × at most]"
    return text.rstrip()


def described(row):
    fields = {name: getattr(row, name) for name in ("feature", "way", "size", "ratio", "at_most")}
    figures = {"ours": _fields(row.ours), "beside": row.beside and _fields(row.beside)}
    return fields | figures | {"missed": bool(row.is_missed)}


def _fields(figure):
    return {name: value for name, value in vars(figure).items() if name != "result"}


def _amount(figure):
    return f"{_number(figure.value)} {figure.unit}"


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
