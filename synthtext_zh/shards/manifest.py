"""`manifest.json`: which run a folder holds, and how its samples are divided among shards."""

import json
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from .. import __version__
from ..errors import InputError
from ..files.storage import atomic, digest
from .columns import FORMAT_VERSION

if TYPE_CHECKING:  # reading a set does not wait for the renderer's imports
    from ..recipe import Recipe

MANIFEST = "manifest.json"

# Keys that change no sample: the count, and the places of assets whose content the fingerprints stand for.
INCIDENTAL = frozenset({"count", "fonts", "backgrounds", "palette", "text.files"})
NAME_OR_PLACE = frozenset({"text.templates", "coverage.charset"})  # a name counts, the place of a file does not
_FOLDER = ".../"
_HUB_NAME = re.compile(r"\w[\w.-]*(/[\w.-]+)?")


class DamageError(InputError):
    """A file is not as it was written. Rendering again restores it."""


def shard_name(number: int) -> str:
    return f"shard-{number:05d}.h5"


def shard_numbers(folder: Path) -> list[int]:
    """The numbers of the shard files that lie in `folder`, ascending."""
    names = (re.fullmatch(r"shard-([0-9]{5}|[1-9][0-9]{5,})\.h5", path.name) for path in folder.iterdir())
    return sorted(int(name[1]) for name in names if name)


def check_version(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: format version {version} is newer than this release reads ({FORMAT_VERSION}): "
            "upgrade synthtext-zh"
        )


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: int = FORMAT_VERSION
    package_version: str = __version__
    run: str = ""  # a digest of everything that decides the samples
    seed: int
    count: int = Field(ge=1, le=10**9)
    shard_size: int = Field(ge=1)
    finished: bool = False  # every shard has been written in full
    fingerprints: dict[str, str]
    recipe: dict[str, Any]  # plain data, so that it outlives the keys of the release that wrote it; names no folder
    coverage_characters: str = ""  # those of `coverage.charset` if it is a file, which readers may not have

    @classmethod
    def of(cls, recipe: "Recipe", seed: int, fingerprints: Mapping[str, str]) -> Self:
        manifest = cls(
            seed=seed,
            count=recipe.count,
            shard_size=recipe.shard_size,
            fingerprints=dict(fingerprints),
            recipe=_without_folders(recipe),
            coverage_characters=_charset(recipe.coverage.charset) if _is_place(recipe.coverage.charset) else "",
        )
        return manifest.model_copy(update={"run": manifest._digest()})

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{folder}: no {MANIFEST} here: name a folder that `synthzh render` wrote")
        return cls.parse(path.read_bytes(), path)

    @classmethod
    def parse(cls, data: bytes, path: Path) -> Self:
        try:
            values = json.loads(data)
            check_version(values["format_version"], path)
            manifest = cls.model_validate(values)
            stated = manifest.run, manifest.count, manifest.shard_size
            if stated != (manifest._digest(), manifest.recipe["count"], manifest.recipe["shard_size"]):
                raise ValueError("it does not agree with itself")
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise DamageError(f"{path}: damaged or edited: run the same `synthzh render` again") from error
        return manifest

    def to_json(self) -> bytes:
        # A file name that is not valid Unicode becomes a JSON escape.
        return (json.dumps(self.model_dump(), ensure_ascii=False, indent=1) + "\n").encode("utf-8", "backslashreplace")

    def write(self, folder: Path) -> None:
        with atomic(folder / MANIFEST) as scratch:
            scratch.write_bytes(self.to_json())

    def resized(self, count: int, finished: bool = False) -> Self:
        return self.model_copy(update={"count": count, "finished": finished, "recipe": {**self.recipe, "count": count}})

    @cached_property
    def keywords(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.recipe["keywords"]["words"]))

    @property
    def bare_lines(self) -> bool:
        """Whether each sample is the crop of one line."""
        return has_bare_lines(self.recipe)

    @property
    def coverage(self) -> tuple[str | None, int]:
        """The characters that the set was asked to cover, and how often. None if 0.1.0 took them from a file."""
        name, times = self.recipe["coverage"]["charset"], self.recipe["coverage"]["times"]
        if _is_place(name):
            return self.coverage_characters or None, times
        return _charset(name) if name else "", times

    @property
    def shards(self) -> range:
        return range(-(-self.count // self.shard_size))

    def span(self, number: int) -> range:
        """The indices of the samples in a shard."""
        return range(number * self.shard_size, min((number + 1) * self.shard_size, self.count))

    def differences(self, other: Self) -> list[str]:
        """What makes two runs give other samples: `seed`, `layout.vertical`, `the content of the fonts`."""
        ours, theirs = self._identity(), other._identity()
        return [key for key in {**ours, **theirs} if ours.get(key) != theirs.get(key)]

    def _identity(self) -> dict[str, Any]:
        return {
            "the package version": self.package_version,
            "the seed": self.seed,
            **self._settings(),
            **{f"the content of the {asset}": value for asset, value in self.fingerprints.items()},
        }

    def _settings(self) -> dict[str, Any]:
        settings = {key: value for key, value in dotted(self.recipe).items() if key not in INCIDENTAL}
        return {key: _placeless(value) if key in NAME_OR_PLACE else value for key, value in settings.items()}

    def _digest(self) -> str:
        """Every manifest is checked against this when it is read, so it is part of the format."""
        parts = [self.package_version, self.seed, self._settings(), self.fingerprints]
        return digest(json.dumps(parts, sort_keys=True))


def has_bare_lines(recipe: Mapping[str, Any]) -> bool:
    """Whether every sample of a recipe, given as plain data, is the crop of one line. No other scene is mixed in."""
    return recipe["scene"]["kind"] == "line" and not recipe.get("scenes")


def _without_folders(recipe: "Recipe") -> dict[str, Any]:
    """The recipe as JSON's types, with `.../NAME` for a file and `.../` for a folder.

    Sets are passed around, and folders name people and their projects.
    """
    values = json.loads(json.dumps(recipe.model_dump(), default=_hidden))
    values["text"]["templates"] = list(map(_name_or_hidden, recipe.text.templates))
    values["coverage"]["charset"] = _name_or_hidden(recipe.coverage.charset)
    model = recipe.scene.depth_model
    if not _HUB_NAME.fullmatch(model) or Path(model).is_dir():
        values["scene"]["depth_model"] = _FOLDER
    for key, entries in values["glyphs"].items():
        values["glyphs"][key] = merged = dict[str, Any]()
        for font, value in entries.items():
            name = _name_or_hidden(font)
            merged[name] = merged.get(name, "") + value if isinstance(value, str) else value
    return values


def _hidden(value: object) -> str:
    """A value that JSON lacks: a path, or something like a date in the settings of a user's own part."""
    if not isinstance(value, Path):
        return str(value)
    return _FOLDER + (value.name if value.is_file() else "")


def _charset(name: str) -> str:
    from ..glyphs import charset  # only when needed, since it loads the font libraries

    return charset(name)


def _is_place(name: str) -> bool:
    return "/" in name or "\\" in name


def _name_or_hidden(text: str) -> str:
    return text if Path(text).name == text else _hidden(Path(text))


def _placeless(value: str | list[str]) -> list[str]:
    return ["file" if _is_place(name) else name for name in ([value] if isinstance(value, str) else value)]


def dotted(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one, with keys such as `layout.vertical`."""
    flat = {}
    for key, value in table.items():
        flat.update(dotted(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
    return flat
