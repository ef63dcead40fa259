"""docs/python.md names all that the two packages export, names nothing else, and its examples run."""

import inspect
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import spotter
import synthtext_zh
from synthtext_zh.cli import main

PAGE = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
PUBLIC = {name: getattr(package, name) for package in (synthtext_zh, spotter) for name in package.__all__}
ENTRY = re.compile(r"`(\w+)(?:\((.*?)\))?`")


def entries():
    """(name, member or "", arguments) from the tables of names."""
    for table in re.findall(r"^\| Name \| Members \|.*\n.*\n((?:\|.*\n)+)", PAGE, re.M):
        for row in table.splitlines():
            _, first, members, *_ = row.split("|")
            if first.strip():
                [(name, arguments)] = ENTRY.findall(first)
                yield name, "", arguments
            yield from ((name, *member) for member in ENTRY.findall(members))


def test_every_public_name_is_there():
    assert {name for name, _, _ in entries()} | {"InputError"} == set(PUBLIC)


def test_the_members_and_arguments_are_real():
    for name, member, arguments in entries():
        owner = PUBLIC[name]
        if member and not hasattr(owner, member):
            assert member in owner.__annotations__ or f"self.{member}" in inspect.getsource(owner), (name, member)
        if arguments:
            real = [key for key in inspect.signature(getattr(owner, member, owner)).parameters if key != "self"]
            given = arguments.split(", ")
            assert given == (real[: len(given)] if member else real), (name, member)


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", PAGE, re.S), ids=lambda code: code.split("\n")[0])
def test_the_example_runs(tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    if '"out"' in code:
        CliRunner().invoke(main, ["render", "out", "--count=2", "--workers=1", "--recipe=plain"])
    exec(code, {})
