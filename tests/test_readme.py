"""The README's commands and examples, run as they are written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from synthtext_zh.files.storage import bundled

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "README.zh.md", *sorted(ROOT.glob("docs/*.md"))]
# What keeps the examples short.
BRIEFLY = {"synthzh render mine": ["--count", "6"], "spotter train": ["--steps", "1"]}


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(code):
    return [shlex.split(row.removeprefix("$ "), comments=True) for row in code.splitlines()]


def test_the_examples_run(tmp_path):
    for folder, kind, pattern in (("fonts", "fonts", "ZCOOLK*"), ("photos", "backgrounds", "*.jpg")):
        (tmp_path / folder).mkdir()
        for path in sorted(bundled(kind).glob(pattern))[:2]:
            shutil.copy(path, tmp_path / folder)
    (tmp_path / "rows.txt").write_text("欢迎光临\n重庆火锅\n", "utf-8")
    (tmp_path / "words.txt").write_text("火锅\n", "utf-8")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in blocks(PAGES[0]):
        for command in [[sys.executable, "-c", code]] if language == "python" else commands(code):
            more = next((more for start, more in BRIEFLY.items() if " ".join(command).startswith(start)), [])
            done = subprocess.run(command + more, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, (command, done.stderr)
    for made in ("sheet.png", "audit.html", "crops/labels.txt", "run/model.safetensors"):
        assert (tmp_path / made).stat().st_size


def test_the_chinese_page_gives_the_same_commands():
    english, chinese = ([commands(code) for kind, code in blocks(page) if kind != "python"] for page in PAGES[:2])
    assert english == chinese


def links(page):
    """(file, heading or "") for each link to a file."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [((page.parent / target).resolve() if target else page, heading) for target, heading in found]


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_the_chinese_page_has_the_same_sections_and_links():
    english, chinese = ({(str(file).replace(".zh.", "."), part) for file, part in links(page)} for page in PAGES[:2])
    assert english == chinese
    assert len(headings(PAGES[0])) == len(headings(PAGES[1]))


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    assert {index, *(file for file, _ in links(index))} >= set(PAGES[2:])


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, heading in links(page):
        assert file.exists(), file
        assert not heading or heading in headings(file), (file, heading)
