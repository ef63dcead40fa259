"""What every command line of this distribution shares."""

import io
import sys
from typing import Any

import click

from ..errors import InputError


class Program(click.Group):
    """A group that prints a user's mistake, or the system's refusal, as one line."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that cannot show Chinese gets escapes
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from error
