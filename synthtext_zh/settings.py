"""Settings as commented TOML files that extend one another, checked by pydantic. Recipes and presets are such."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, ValidationInfo

from .errors import InputError, did_you_mean
from .files.textfiles import read_text

__all__ = ["Rising", "Settings", "Share", "assignments"]  # for spotter

_NOT_TOML = (ValueError, RecursionError)  # tomllib lets endless numbers and endless brackets through as these
# In double quotes, outside a comment: a drive, a dot or a name, and then a backslash that is not doubled. Escapes of
# quotes and of characters by their number are left alone, except after a drive.
_WINDOWS_PATH = re.compile(
    r"""^[^#'\n]*?"(?P<path>(?:[A-Za-z]:\\(?!\\)|[^"\\\n]+\\(?![\\"]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}))[^"\n]*)\"""",
    re.MULTILINE,
)
_PLAINER = {"extra_forbidden": "unknown key", "tuple_type": 'write a list in brackets, such as [4, 8] or ["a", "b"]'}


def absolute(path: Path, info: ValidationInfo) -> Path:
    """A path in a settings file starts at that file's folder."""
    return ((info.context or Path()) / os.path.expanduser(path)).resolve()  # noqa: PTH111 (Path.expanduser raises on ~nobody)


def _rising(values: tuple[float, ...]) -> tuple[float, ...]:
    if list(values) != sorted(values):
        raise ValueError("the values must run from low to high")
    return values


Rising = AfterValidator(_rising)
Share = Annotated[float, Field(ge=0, le=1)]
Location = Annotated[Path, AfterValidator(absolute)]


class Settings(BaseModel):
    """A frozen table of settings that knows all its keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls, values: Mapping[str, Any], source: str, folder: Path = Path()) -> Self:
        """`values` as settings, or an error that names `source` and the key. Relative paths start at `folder`."""
        try:
            return cls.model_validate(values, context=folder)
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(part for part in fault["loc"] if isinstance(part, str))
            why = _PLAINER.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "extra_forbidden":
                why += cls._nearest_key(key, fault["input"])
            raise InputError(": ".join(filter(None, [source, key, why]))) from error

    @classmethod
    def _nearest_key(cls, key: str, value: Any) -> str:
        """Keys of the same name in other tables come first: `camera.curved` means `layout.curved`."""
        while isinstance(value, dict) and value:  # of `layot.vertical`, pydantic names only the table
            inner, value = next(iter(value.items()))
            key = f"{key}.{inner}"
        keys = cls.dotted_keys()
        namesakes = [known for known in keys if known.split(".")[-1] == key.split(".")[-1]]
        return f"; did you mean {' or '.join(namesakes)}?" if namesakes else did_you_mean(key, keys)

    @classmethod
    def dotted_keys(cls) -> list[str]:
        """All its keys, with those of its tables as `table.key`."""
        keys = []
        for name, field in cls.model_fields.items():
            table = field.annotation
            inner = table.dotted_keys() if isinstance(table, type) and issubclass(table, Settings) else []
            keys += [f"{name}.{key}" for key in inner] or [name]
        return keys

    @classmethod
    def read(cls, name: str | Path, library: Path, _children: tuple[Path, ...] = ()) -> Self:
        """The settings called `name` in the folder `library`, or those in the file `name`."""
        known = {path.stem: path for path in sorted(library.glob("*.toml"))}
        path = known.get(str(name)) or (_children[-1].parent if _children else Path()) / name
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an over-long name)
            where = f"{_children[-1]}: extends: " if _children else ""
            hint = did_you_mean(str(name), known)
            raise InputError(f"{where}{name}: neither a file nor one of {', '.join(known)}{hint}")
        if path.resolve() in _children:
            raise InputError(f"{path}: extends: the files extend one another in a circle")
        text = read_text(path)
        try:
            values = _parsed(text)
        except _NOT_TOML as error:
            raise InputError(f"{path}: {error}") from error
        if not values:
            raise InputError(f"{path}: holds no settings")
        if "extends" in values:
            parent = cls.read(str(values.pop("extends")), library, (*_children, path.resolve()))
            values = cls.merged(parent.model_dump(), values)
        return cls.checked(values, str(path), path.parent)

    @classmethod
    def merged(cls, base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
        """The values of `base` with those of `over` in their place, table by table."""
        return _merged(base, over)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other values under these dotted keys: `recipe.changed({"layout.vertical": 0})`."""
        values = self.model_dump()
        for key, value in changes.items():
            for part in reversed(key.split(".")):
                value = {part: value}
            values = self.merged(values, value)
        return self.checked(values, "")


def assignments(pairs: Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` arguments as changes. A value is TOML, or else the text as it stands."""
    changes = {}
    for pair in pairs:
        key, equals, text = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"--set {pair}: write KEY=VALUE")
        try:
            changes[key] = tomllib.loads(f"value = {text}")["value"]
        except _NOT_TOML:
            changes[key] = text
    return changes


def _parsed(text: str) -> dict[str, Any]:
    """TOML reads a backslash as an escape: "C:\\Users" is an obscure error, and "D:\\new\\fonts" silently wrong."""
    if found := _WINDOWS_PATH.search(text):
        line, path = text.count("\n", 0, found.start("path")) + 1, found["path"]
        raise ValueError(f"line {line}: write a Windows path in single quotes, as '{path}', or with / for each \\")
    return tomllib.loads(text)


def _merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    both = {key for key, value in over.items() if isinstance(value, dict) and isinstance(base.get(key), dict)}
    return {**base, **over, **{key: _merged(base[key], over[key]) for key in both}}
