"""The manual's links lead somewhere, and its commands and options are the real ones."""

import argparse
import re
from pathlib import Path

import pytest

from faultlens.cli.parser import build_parser

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *MANUAL)}
FENCED = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*[a-z]")


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", own.casefold()).replace(" ", "-") for own in headings}


def links_in(page):
    for link in re.findall(r"\]\(([^)]+)\)", FENCED.sub("", PAGES[page])):
        if "://" not in link:
            file, _, anchor = link.partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


def commands(parser=None, words=()):
    yield words, (parser := parser or build_parser())
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, own in action.choices.items():
                yield from commands(own, (*words, name))


COMMANDS = dict(commands())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_anchor_and_image_resolves(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links_in(page)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(MANUAL) - {file for file, _ in links_in(ROOT / "README.md")} == set()
    linked = {file for page in PAGES for file, _ in links_in(page)}
    assert set(ROOT.glob("docs/images/*")) - linked == set()


def test_the_command_lines_page_names_every_command():
    page = PAGES[ROOT / "docs/command-line.md"]
    assert [words for words in COMMANDS if words and f"`{words[0]}`" not in page] == []


def test_every_option_is_in_the_manual_and_has_help():
    documented = set(OPTION.findall("\n".join(PAGES.values())))
    options = [
        (" ".join([*words, action.option_strings[0]]), action)
        for words, parser in COMMANDS.items()
        for action in parser._actions
        if action.option_strings
    ]
    assert [name for name, own in options if not documented & set(own.option_strings)] == []
    assert [name for name, own in options if not own.help and own.dest != "out"] == []


def test_every_example_names_a_real_command_and_its_real_options():
    text = "\n".join(PAGES.values()).replace("\\\n", " ")
    examples = re.findall(r"(?:^|`)faultlens ([a-z][^`\n]*)", text, re.MULTILINE)
    wrong = []
    for example in examples:
        words = tuple(example.split())
        parser = COMMANDS.get(words[:2]) or COMMANDS.get(words[:1])
        if not parser or set(OPTION.findall(example)) - set(parser._option_string_actions):
            wrong.append(example)
    assert examples
    assert wrong == []
