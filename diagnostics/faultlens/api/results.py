"""Results in memory. A table has the columns of the file that the command line would write."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

_DATES = "date", "resample_by"


@dataclass(frozen=True, repr=False, eq=False)
class Findings:
    """What was found, in words and as a table. Printing it prints the words."""

    text: str
    table: "DataFrame"

    def __repr__(self) -> str:
        return self.text


def _typed(table: "DataFrame") -> "DataFrame":
    """An empty cell is missing, and a date is a date."""
    import pandas as pd

    for name, column in table.items():
        if str(name).endswith("_utc") or name in _DATES:
            table[name] = pd.to_datetime(column, utc=name not in _DATES, format="ISO8601")
        elif column.dtype.kind == "O":
            is_filled = column.notna() & (column != "")
            table[name] = column.where(is_filled).infer_objects()
    return table


def table_of_rows(header: Sequence[str], rows: Iterable[Iterable[object]]) -> "DataFrame":
    import pandas as pd

    return _typed(pd.DataFrame(list(rows), columns=list(header)))


def table_of_columns(columns: Mapping[str, Any]) -> "DataFrame":
    import pandas as pd

    return _typed(pd.DataFrame(columns))
