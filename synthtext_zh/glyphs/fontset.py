"""The faces that a render draws with."""

import string
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from ..errors import InputError
from ..files.storage import digest
from .audit import AuditedFace, Progress, audit, faces_called
from .catalogue import catalogue
from .charsets import without_hanzi
from .faces import Face, characters_of
from .picking import FacePicker
from .sampling import sampling_weights
from .settings import GlyphSettings
from .styles import STYLES


class FontSet(FacePicker):
    def __init__(self, faces: Sequence[Face], identity: str, fingerprint: str, problems: Sequence[str]) -> None:
        super().__init__(faces)
        union = 0
        for face in faces:
            union |= int.from_bytes(face.char_bits, "little")
        self.chars = characters_of(union.to_bytes(union.bit_length() // 8 + 1, "little"))  # that some face draws
        self.identity = identity  # changes only with the content of the files
        self.fingerprint = fingerprint  # changes also with the weights, and with what the audit finds
        self.problems = tuple(problems)  # one line for each file or face that is left out

    @classmethod
    def load(
        cls,
        sources: Sequence[str | Path] = (),
        settings: GlyphSettings | None = None,
        workers: int = 1,
        progress: Progress | None = None,
    ) -> Self:
        """The fonts that a recipe's `fonts` names, by default the bundled ones. Copies of one file count once."""
        settings = settings or GlyphSettings()
        result = audit(sources, settings, workers, progress)
        problems = result.broken | {
            face.path: f"{face.findings.name} draws no character" for face in result.faces if not face.findings.sound
        }
        usable = _distinct([face for face in result.faces if face.findings.sound])
        if not usable:
            path, why = next(iter(problems.items()))
            raise InputError(f"no usable font: {path}: {why}")
        weighted = _weighted(usable, settings.weights, result.installed)
        problems |= _foreign_files(weighted)
        told = [f"{path}: {why}" for path, why in problems.items() if path not in result.installed]
        faces, digests = [], []
        names: Counter[str] = Counter()
        for audited, weight in weighted:
            findings = audited.findings
            names[findings.name] += 1
            name = findings.name if names[findings.name] == 1 else f"{findings.name} #{names[findings.name]}"
            faces.append(face := Face(name, findings, audited.outlines, weight))
            digests.append(
                digest(repr((_identity(audited), face.style, face.weight_class, weight)), face.char_bits.hex())
            )
        identity = digest(*(repr(_identity(audited)) for audited, _ in weighted))
        return cls(faces, identity, digest(*digests), told)


def _identity(face: AuditedFace) -> tuple[str, str, int, tuple[float, ...]]:
    return face.findings.name, face.outlines.file.digest, face.outlines.index, face.outlines.axes


def _distinct(faces: list[AuditedFace]) -> list[AuditedFace]:
    by_identity = {_identity(face): face for face in sorted(faces, key=lambda face: face.chosen)}
    return [by_identity[identity] for identity in sorted(by_identity)]


def _weighted(
    faces: list[AuditedFace], factors_by_name: Mapping[str, float], installed: frozenset[Path]
) -> list[tuple[AuditedFace, float]]:
    """The faces that `glyphs.weights` keeps, each with its sampling weight."""
    factors = [entry.weight if (entry := catalogue().get(face.findings.family)) else 1.0 for face in faces]
    for name, factor in factors_by_name.items():
        if name in STYLES:
            numbers = [number for number, face in enumerate(faces) if face.findings.style == name]
        else:
            numbers = faces_called(faces, name, "glyphs.weights")
        for number in numbers:
            factors[number] *= factor
    if not any(factors):
        raise InputError("glyphs.weights: every font has weight 0")
    kept = [(face, factor) for face, factor in zip(faces, factors, strict=True) if factor]
    any_chinese = any(face.findings.chinese and not face.findings.foreign for face, _ in kept)
    spare, sampled = [], []
    for face, factor in kept:
        if face.findings.foreign and any_chinese and not face.chosen:
            spare.append((_without_hanzi(face), 0.0))
        elif face.path in installed and not _sets_text(face):
            spare.append((face, 0.0))
        else:
            sampled.append((face, factor))
    weights = sampling_weights([face.findings for face, _ in sampled])
    return [(face, factor * weight) for (face, factor), weight in zip(sampled, weights, strict=True)] + spare


def _foreign_files(weighted: list[tuple[AuditedFace, float]]) -> dict[Path, str]:
    """The files that are left out whole, because all their faces are Japanese or Korean."""
    in_use = {face.path for face, weight in weighted if weight}
    return {
        face.path: f"a Japanese or Korean font, left out of Chinese text; to use it, write {face.path.name}#0"
        for face, _ in weighted
        if face.findings.foreign and face.path not in in_use
    }


def _without_hanzi(face: AuditedFace) -> AuditedFace:
    """It still draws the kana or hangul that no other face has."""
    return replace(face, findings=replace(face.findings, sound=without_hanzi(face.findings.sound)))


def _sets_text(face: AuditedFace) -> bool:
    """Most installed fonts are for other scripts or for symbols, with a few digits and digests thrown in."""
    return face.findings.chinese or all(char in face.findings.sound for char in string.ascii_uppercase)
