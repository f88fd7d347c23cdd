"""Bring the Chinese catalogue up to date with the source, compile it, and list what it lacks."""

import argparse
import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
PO = ROOT / "resources/faultlens_resources/locale/zh_CN/LC_MESSAGES/faultlens.po"
MO = PO.with_suffix(".mo")
ARGPARSE = "argparse"

English = str | tuple[str, str]

_PACKAGES = "diagnostics", "desktop"
# Each function that translates, and how many of its first arguments are English.
_OUR_CALLS = {"tr": 1, "tr_count": 2}
_ARGPARSE_CALLS = {"_": 1, "ngettext": 2}
# The rest of argparse speaks only to a programmer who has misused it.
_ARGPARSE_FOR_USERS = {
    "__init__",
    "__str__",
    "_check_value",
    "_format_usage",
    "_get_value",
    "_match_argument",
    "_parse_known_args",
    "_parse_optional",
    "error",
    "format_help",
    "parse_args",
}
_COMMENT = """\
# FaultLens in Simplified Chinese.
# The translation is machine-made. docs/chinese.md says how to correct it."""


class _UndatedCatalog(Catalog):
    """Babel's own header holds the time of writing, and made-up names and addresses."""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        return [
            ("Project-Id-Version", "FaultLens"),
            ("Language", "zh_CN"),
            ("Last-Translator", "Machine translation"),
            ("Plural-Forms", "nplurals=1; plural=0;"),
            ("MIME-Version", "1.0"),
            ("Content-Type", "text/plain; charset=utf-8"),
            ("Content-Transfer-Encoding", "8bit"),
        ]

    @mime_headers.setter
    def mime_headers(self, headers: object) -> None:
        raise AttributeError("The header is fixed.")


def messages_in(tree: ast.AST, calls: dict[str, int] = _OUR_CALLS) -> Iterator[English]:
    """In the order of the source. Babel's extractor would miss calls in and around f-strings."""
    found = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for call in sorted(found, key=lambda node: (node.lineno, node.col_offset)):
        if count := calls.get(getattr(call.func, "id", None) or getattr(call.func, "attr", "")):
            texts = [
                node.value
                for node in call.args[:count]
                if isinstance(node, ast.Constant) and isinstance(node.value, str)
            ]
            if len(texts) < count:
                raise ValueError(f"This message is not a literal: {ast.unparse(call)}")
            yield texts[0] if count == 1 else (texts[0], texts[1])


@cache
def sources() -> dict[str, ast.Module]:
    paths = (path for package in _PACKAGES for path in (ROOT / package).rglob("*.py"))
    names = sorted(path.relative_to(ROOT).as_posix() for path in paths)
    return {name: ast.parse((ROOT / name).read_bytes(), name) for name in names}


def argparse_messages() -> Iterator[English]:
    for node in ast.walk(ast.parse(inspect.getsource(argparse))):
        if isinstance(node, ast.FunctionDef) and node.name in _ARGPARSE_FOR_USERS:
            yield from messages_in(node, _ARGPARSE_CALLS)


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """The singular and the plural, or the one form that there is."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def is_from_argparse(message: Message) -> bool:
    return any(source == ARGPARSE for source, _ in message.locations)


def is_translated(message: Message) -> bool:
    return all(forms(message.string)) and not message.fuzzy


def read() -> Catalog:
    with PO.open("rb") as file:
        return read_po(file, locale="zh_CN", abort_invalid=True)


def _empty() -> Catalog:
    return _UndatedCatalog(locale="zh_CN", header_comment=_COMMENT, fuzzy=False)


def updated(old: Catalog) -> Catalog:
    # Other versions of Python word a few messages differently, so argparse's are never dropped.
    kept = [message.id for message in old if is_from_argparse(message)]
    ours = [(english, name) for name, tree in sources().items() for english in messages_in(tree)]
    theirs = [(english, ARGPARSE) for english in (*kept, *argparse_messages())]
    new = _empty()
    for english, source in (*ours, *theirs):
        new.add(english, locations=[(source, None)])  # type: ignore[list-item]
    for message in new:
        if not message.id:
            continue
        # Babel takes the "% o" of "80% of" for a field.
        message.flags = {"python-format"} & message.flags if is_from_argparse(message) else set()
        if before := old.get(message.id):
            message.string, message.user_comments = before.string, before.user_comments
            message.flags |= before.flags & {"fuzzy"}
        chinese = forms(message.string)[0]
        message.string = (chinese,) if message.pluralizable else chinese
    return new


def compiled(catalogue: Catalog) -> bytes:
    undated = _empty()
    for message in catalogue:
        if message.id and is_translated(message):
            undated.add(message.id, message.string)
    file = BytesIO()
    write_mo(file, undated)
    return file.getvalue()


def write(catalogue: Catalog) -> None:
    file = BytesIO()
    write_po(file, catalogue, width=0, include_lineno=False)
    PO.write_bytes(file.getvalue().rstrip() + b"\n")
    MO.write_bytes(compiled(catalogue))


def main() -> int:
    catalogue = updated(read())
    write(catalogue)
    lacking = [message for message in catalogue if message.id and not is_translated(message)]
    for message in lacking:
        print(f"{message.locations[0][0]}: {forms(message.id)[0]!r}")
    print(f"{len(lacking):,} of {len(catalogue):,} messages are untranslated.")
    return 1 if lacking else 0


if __name__ == "__main__":
    sys.exit(main())
