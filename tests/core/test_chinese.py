# ruff: noqa: RUF001
import ast
import gettext
import re
import runpy
from collections import Counter
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest

from faultlens.core import text

tool = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "resources/make_catalogue.py"))

SAME_IN_CHINESE = {"AUC", "ND", "ROC", "SMOTE", "VAE", "WGAN-GP"}
UNITS_AND_NAMES = "mm/s", "A/B", "B/C", "C/D", "Microsoft Visual C++ Redistributable"
COMMANDS = "pip install paho-mqtt", "pip install distributed", "sudo apt-get install"
TYPED = re.compile(
    r"""--[a-z][a-z-]*             # an option
    | \b[a-z]+(?:_[a-z]+)+\b       # a column
    | \b[a-z]+(?:,[a-z]+)+\b       # a layout
    | \b[a-z]+://[\w:/]*\w         # an address
    | \.[a-z][a-z0-9]+\b           # a suffix
    | \b[A-Z][A-Z0-9]+\b           # a code, a gas or a placeholder
    | \b(?:day-first|month-first|below-detection)\b""",
    re.VERBOSE | re.ASCII,
)
CAPITALS_THAT_ARE_WORDS = {"ALARM", "FAILED", "RMS"}


@pytest.fixture(scope="module")
def stored():
    return tool.read()


@pytest.fixture(scope="module")
def pairs(stored):
    """Chinese has one form, which answers to the English plural."""
    return [(tool.forms(m.id)[-1], tool.forms(m.string)[0]) for m in stored if m.id]


def words_of(message):
    return " ".join(words for words, *_ in Formatter().parse(message))


def fields_of(message):
    named = {field[1:] for field in Formatter().parse(message) if field[1] is not None}
    # argparse puts every help text through %, and Qt reads & as a shortcut.
    return named, Counter(re.findall(r"%(?:\(\w+\))?[sr]\b|[%&]", words_of(message), re.ASCII))


def test_the_catalogue_holds_the_messages_of_the_source_and_no_others(stored):
    def ours(catalogue):
        return {m.id for m in catalogue if any(f != tool.ARGPARSE for f, _ in m.locations)}

    assert ours(stored) == ours(tool.updated(stored)), "Run resources/make_catalogue.py."


def test_every_message_is_translated_and_none_is_fuzzy(stored):
    assert [m.id for m in stored if m.id and not tool.is_translated(m)] == []


def test_no_message_is_left_in_english(pairs):
    def is_english(message):
        words = re.sub(r"%\(\w+\)s", "", words_of(message))
        for allowed in (*UNITS_AND_NAMES, *COMMANDS):
            words = words.replace(allowed, "")
        has_chinese = re.search("[一-鿿]", words)
        return re.search(r"\b[A-Za-z]+ [a-z]+ [a-z]+" if has_chinese else "[A-Za-z]{2}", words)

    assert [zh for _, zh in pairs if zh not in SAME_IN_CHINESE and is_english(zh)] == []


def test_fields_and_their_formats_are_those_of_the_english(pairs):
    assert [(en, zh) for en, zh in pairs if fields_of(en) != fields_of(zh)] == []


def test_options_codes_and_columns_stay_as_they_are_typed(pairs):
    def lost(english, chinese):
        typed = set(TYPED.findall(words_of(english))) - CAPITALS_THAT_ARE_WORDS
        return typed - set(TYPED.findall(words_of(chinese)))

    assert [(zh, lost(en, zh)) for en, zh in pairs if lost(en, zh)] == []


def test_messages_that_key_one_dict_stay_distinct(pairs):
    """Columns, tabs and choices are keyed by their titles, so two alike would lose one."""
    chinese, merged = dict(pairs), []
    for name, tree in tool.sources().items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Dict):
                keys = {english for key in node.keys if key for english in tool.messages_in(key)}
                if len({chinese.get(key, key) for key in keys}) < len(keys):
                    merged.append((name, keys))
    assert merged == []


def test_the_compiled_catalogue_is_that_of_the_text(stored):
    assert tool.MO.read_bytes() == tool.compiled(stored), "Run resources/make_catalogue.py."


def test_gettext_reads_plain_and_counted_messages():
    with tool.MO.open("rb") as file:
        catalogue = gettext.GNUTranslations(file)
    assert catalogue.gettext("Kurtosis") == "峭度"
    assert catalogue.gettext("usage: ") == "用法："
    for count in (1, 2):
        assert catalogue.ngettext("{count} event", "{count} events", count) == "{count} 个事件"


def test_calls_are_found_in_and_around_f_strings():
    source = """f"{tr('in')}"; tr("a" "b", x=f"{text.tr('deep')}"); tr_count("one", "many", 2)"""
    assert set(tool.messages_in(ast.parse(source))) == {"in", "ab", "deep", ("one", "many")}


@pytest.mark.parametrize("call", ["tr(name)", "tr(f'{a} b')", "tr_count('one', many, 2)"])
def test_a_message_that_is_no_literal_is_refused(call):
    with pytest.raises(ValueError, match="not a literal"):
        list(tool.messages_in(ast.parse(call)))


@pytest.mark.parametrize(
    ("language", "wanted"), [("en", "a, b|a, b|a; b"), ("zh_CN", "a、b|a，b|a；b")]
)
def test_lists_take_the_languages_own_marks(language, wanted, monkeypatch, request):
    request.addfinalizer(text.catalogue.cache_clear)
    monkeypatch.setenv("FAULTLENS_LANGUAGE", language)
    text.catalogue.cache_clear()
    lists = (text.listed(["a", None, "", "b"], of) for of in ("names", "phrases", "clauses"))
    assert "|".join(lists) == wanted


def test_no_message_holds_a_list_that_was_joined_by_hand():
    by_hand = [
        f"{name}:{node.lineno}"
        for name, tree in tool.sources().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("tr", "tr_count")
        if re.search(r"'[,;] '\.join", ast.unparse(node))
    ]
    assert by_hand == [], "Use core.text.listed."
