"""What is wanted of a table, what the user says of one, and what came of reading it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.text import listed, tr, tr_count

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".h5", ".hdf5")
DateOrder = Literal["day-first", "month-first", "year-first"]
_MOST_ROWS_NAMED = 50
TOTALS = re.compile(
    r"(grand )?total|sum|mean|average|avg|m(ax|in)(imum)?|合计|总计|平均值?|最[大小]值"
)


class DateOrderNeeded(InputError):
    """The table does not show whether the day or the month comes first."""


class DecimalMarkNeeded(InputError):
    """The table does not show whether 1,250 is a thousand or one."""


@dataclass(frozen=True)
class Role:
    """What a column can be for."""

    key: str
    title: str  # translated
    spellings: Sequence[str] = ()  # of its header, the likeliest first; the key always serves
    required: bool = False
    is_number: bool = False
    is_known_by_its_dates: bool = False  # where no header names it
    fillers: Collection[str] = ()  # words, such as units, that may stand beside a spelling


@dataclass(frozen=True)
class TableKind:
    roles: Sequence[Role]
    some_of: Collection[str] = ()  # roles of which a table needs `at_least`
    at_least: int = 0
    can_be_mapped: bool = True  # by the user
    may_have_summaries: bool = False  # rows of totals or limits, which are set aside
    may_lie_on_its_side: bool = False  # with the headers down its first column

    def lacking(self, found: Collection[str]) -> list[Role]:
        is_short = sum(key in found for key in self.some_of) < self.at_least
        wanted = (r for r in self.roles if r.required or (is_short and r.key in self.some_of))
        return [role for role in wanted if role.key not in found]

    def needs(self, found: Collection[str]) -> str:
        """What is lacking, in words that follow the file's name."""
        lacking, short = self.lacking(found), self.at_least - len({*self.some_of} & {*found})
        choices = [role.key for role in lacking if not role.required]
        if len(choices) <= short:
            return tr("lacks a column for {roles}.", roles=listed(role.key for role in lacking))
        each = listed(role.key for role in lacking if role.required)
        some = tr("at least {count} of {roles}", count=short, roles=listed(choices))
        return tr("lacks a column for {roles}.", roles=listed([each, some], "clauses"))


@dataclass(frozen=True)
class TableSource:
    file: Path  # with `pasted`, it only names the table
    pasted: str | None = None
    sheet: str | None = None  # by default, every sheet that has the columns
    columns: Mapping[str, str] = field(default_factory=dict)  # role: a header, "#3", or "" for none
    date_order: DateOrder | None = None
    decimal_mark: Literal[".", ","] | None = None


@dataclass(frozen=True)
class BadRow:
    place: str  # such as "line 7"
    cause: str


@dataclass(frozen=True)
class Preview:
    """The top of a table, and which column has which role."""

    sheets: Sequence[str]
    sheet: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    columns: Mapping[str, int]
    problem: str  # why it cannot be read like this


def name_bad_rows(name: Path | str, rows: Sequence[BadRow], context: Context) -> None:
    for row in rows[:_MOST_ROWS_NAMED]:
        context.notice(f"{name}: {row.place}: {row.cause}")
    if (more := len(rows) - _MOST_ROWS_NAMED) > 0:
        words = tr_count("{count} more row is left out.", "{count} more rows are left out.", more)
        context.notice(f"{name}: {words}")


def no_rows() -> InputError:
    return InputError(tr("has a header but no rows."))
