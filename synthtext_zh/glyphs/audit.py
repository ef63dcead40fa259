"""The audit of many fonts: stored results where there are any, then the allow and deny lists on top."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..errors import InputError
from ..recipe import GlyphSettings
from ..storage import bundled, cached
from .files import FontFile, font_paths
from .findings import AUDIT_VERSION, Findings, Flaw, pack, unpack
from .raster import Outlines

DERIVED = bundled("fonts") / "derived"


@dataclass(frozen=True)
class AuditedFace:
    path: Path  # as the user wrote it
    outlines: Outlines
    findings: Findings
    weight: float


@dataclass(frozen=True)
class Audit:
    faces: tuple[AuditedFace, ...]
    broken: dict[Path, str]  # file -> why it cannot be used


def audit(paths: Sequence[Path] = (), settings: GlyphSettings | None = None, workers: int = 1) -> Audit:
    """Every face at or below `paths`, by default the bundled ones, with what it can and cannot draw."""
    from .inspection import inspect
    settings = settings or GlyphSettings()
    faces = []
    for path in font_paths(paths or [bundled("fonts")]):
        file = FontFile.at(path)
        shipped = DERIVED / f"{file.digest}.v{AUDIT_VERSION}.audit"
        found = unpack(shipped.read_bytes() if shipped.exists() else cached(f"fonts/{file.digest}.v0", lambda: pack(inspect(file))))
        entry = catalogue().get(file.digest, {})
        for f in found:
            f = replace(f, sound=f.sound.translate(dict.fromkeys(map(ord, entry.get("deny", "")))))
            faces.append(AuditedFace(path, Outlines(file, f.index, f.axes), f, entry.get("weight", 1) / len(found)))
    return Audit(tuple(faces), {})


@cache
def catalogue() -> dict[str, dict]:
    entries = tomllib.loads((bundled("fonts") / "fonts.toml").read_text(encoding="utf-8"))
    return {FontFile.at(bundled("fonts") / name).digest: entry for name, entry in entries.items()}
