"""What the user sees of a long job: a progress bar on a terminal, a line now and then in a log, and a summary."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from ..parallel import Advance
from ..shards import Shards
from ..shards.columns import Tally
from ..views import counted
from .program import say

_REDRAW, _LOG = 0.1, 30  # seconds between updates on a terminal, and elsewhere
_REASONS = 12


def warn(message: str) -> None:
    say(f"Warning: {message}", err=True)


@contextmanager
def progress(stage: str, total: int) -> Iterator[Advance]:
    console = Console(stderr=True)
    live = console.is_interactive
    columns = TextColumn(stage), BarColumn(), TextColumn("{task.description}")
    # No refreshing thread: workers are forked while the bar is up.
    bar = Progress(
        *columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False, disable=not live
    )
    task = bar.add_task(f"0/{total:,}", total=total)
    start = shown = time.monotonic()
    count = 0

    def advance(done: int, note: str = "") -> None:
        nonlocal count, shown
        count += done
        now = time.monotonic()
        if note:
            console.out(note, highlight=False)
        if count and now - shown > (_REDRAW if live else _LOG):
            shown, rate = now, count / (now - start)
            state = f"{count:,}/{total:,}  {rate:,.1f} images/s  {timedelta(seconds=(total - count) // rate)} left"
            if live:
                bar.update(task, completed=count, description=state, refresh=True)
            else:
                console.out(f"{stage} {state}", highlight=False)

    if live:
        with bar:
            yield advance
    else:
        yield advance


def counts(tally: Tally) -> str:
    return f"{counted(tally.images, 'image')}, {counted(tally.lines, 'line')}, {counted(tally.keywords, 'keyword')}"


def list_reasons(title: str, reasons: Mapping[str, int]) -> None:
    """The commonest reasons, each after its count."""
    ranked = sorted(reasons.items(), key=lambda pair: (-pair[1], pair[0]))
    if len(ranked) > _REASONS:
        rest = ranked[_REASONS - 1 :]
        ranked[_REASONS - 1 :] = [(f"for {len(rest):,} other reasons", sum(count for _, count in rest))]
    if ranked:
        say(title)
    for reason, count in ranked:
        say(f"{count:>10,}  {reason}")


def open_as_far_as_it_goes(path: Path) -> Shards:
    """For looking at a set while it is being rendered."""
    shards = Shards(path, partial=True)
    if shards.missing:
        warn(f"{path} is unfinished: {len(shards):,} of {shards.manifest.count:,} samples exist")
    return shards
