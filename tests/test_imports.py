"""Imports point one way, as docs/architecture.md says."""

import ast
import importlib
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# A module imports only from its own package and from later rows.
ORDER = {
    "synthtext_zh": """
        cli
        datasets
        views exports
        fitting
        shards
        render
        recipe
        scenes
        effects
        layout
        backgrounds
        reading
        text colour formats
        glyphs
        parts labels reading_order
        settings keywords
        files
        geometry randomness errors lazy
    """,
    "spotter": """
        __main__
        cli
        search
        training
        models
        drawing
        hits
    """,
}


def imports(package):
    """(importing module, imported module, imported name or None)."""
    for path in (ROOT / package).rglob("*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((module, alias.name, None) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
                yield from ((module, source, alias.name) for alias in node.names)


@pytest.mark.parametrize("package", ORDER)
def test_imports_point_down(package):
    rank = {name: row for row, names in enumerate(ORDER[package].split("\n")) for name in names.split()}
    wrong = set()
    for module, source, name in imports(package):
        importer, (top, imported, *_) = module.split(".")[1], f"{source}.{name}".split(".")
        crosses = top == package and importer not in ("__init__", imported) and imported != "__version__"
        if crosses and rank[importer] >= rank[imported]:
            wrong.add(f"{module} imports {source}")
    assert not wrong


def test_the_renderer_needs_neither_spotter_nor_torch():
    found = {module for module, source, _ in imports("synthtext_zh") if source.split(".")[0] in ("spotter", "torch")}
    assert not found  # a depth model loads torch through `require`


def test_spotter_uses_only_exported_names():
    hidden = {
        f"{module} imports {name} from {source}"
        for module, source, name in imports("spotter")
        if source.startswith("synthtext_zh")
        and name not in (*getattr(importlib.import_module(source), "__all__", ()), "__version__")
    }
    assert not hidden


def test_reading_and_exporting_a_set_do_not_load_the_renderer():
    code = "import sys, synthtext_zh.exports, synthtext_zh.shards.verify; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"synthtext_zh.recipe", "synthtext_zh.backgrounds", "scipy"}.intersection(loaded)
