"""The one error type for a user's mistakes."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType

__all__ = ["InputError", "require"]  # for spotter


class InputError(Exception):
    """Something that the user can put right. The message is one line naming the file or key, and the cure."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or nothing if none is near."""
    nearest = get_close_matches(typed.lower(), list(known), n=1)
    return f"; did you mean {nearest[0]}?" if nearest else ""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with one of this package's extras."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        packages = " ".join(f'"{package}"' for package in _packages_of(extra) or [str(error.name)])
        raise InputError(f"{error.name} is not installed (extra [{extra}]): pip install {packages}") from error


def _packages_of(extra: str) -> list[str]:
    """What the extra installs. A hint that names these works wherever this package came from."""
    from importlib.metadata import distributions

    installed = next(iter(distributions(name="synthtext-zh")), None)
    requirements = (requirement.partition(";") for requirement in (installed and installed.requires) or ())
    return [package.strip() for package, _, marker in requirements if extra in marker]
