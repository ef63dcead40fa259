"""`spotter train` and `spotter train-reader`."""

from pathlib import Path
from typing import Any

import click

from synthtext_zh.cli import take_keywords

from ..models.bundled import BUNDLED_RCNN, BUNDLED_READER
from ..models.extra import require_extra
from ..training.request import Request
from .options import FOLDER, PATH, Decorator, keyword_options, stacked

_MAX_RATIO_DIGITS = 3


def _ratio(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    made, _, real = (part.strip() for part in text.partition(":"))
    if not all(part.isdecimal() and len(part) <= _MAX_RATIO_DIGITS and int(part) for part in (made, real)):
        raise click.BadParameter("write SYNTHETIC:REAL, each from 1 to 999, such as 2:1")
    return int(made), int(real)


def _training_options(preset: str, bundled: Path) -> Decorator:
    def start(_context: click.Context, _option: click.Parameter, name: str | None) -> Path | None:
        return None if name is None else bundled if name == "bundled" else Path(name)

    return stacked(
        click.argument("run", type=FOLDER),
        click.option("--preset", default=preset, show_default=True, metavar="NAME|FILE", help="Network and schedule."),
        click.option("--shards", multiple=True, type=PATH, metavar="DIR", help="Train on these shards."),
        click.option("--recipe", "recipes", multiple=True, metavar="NAME|FILE", help="Render while training."),
        click.option("--from", "start", callback=start, metavar="FILE|bundled", help="Start from this model."),
        click.option("--real", type=PATH, metavar="DATA", help="Labelled real images."),
        click.option("--mix", default="2:1", show_default=True, callback=_ratio, help="Synthetic to real images."),
        keyword_options,
        click.option("--steps", type=click.IntRange(min=1), help="Length of the schedule."),
        click.option("--seed", type=click.IntRange(0, 2**62), default=0, show_default=True),
        click.option("--device", metavar="NAME", help="cpu, cuda, cuda:N or mps.  [default: cuda when present]"),
        click.option("--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change a key of the preset."),
    )


def _request(words: tuple[str, ...], keywords_file: Path | None, **options: Any) -> Request:
    require_extra("tensorboard")
    return Request(keywords=take_keywords(words, keywords_file), **options)


@click.command()
@_training_options("lite", BUNDLED_RCNN)
def train(**options: Any) -> None:
    """Train the keyword R-CNN into the folder RUN. The same command resumes a stopped run.

    Presets: lite, paper-mtwi2018 and paper-rctw17; lite-mix with --from. For a GPU: lite-gpu and lite-mix-gpu.
    """
    request = _request(**options)
    from ..training.loop import carry_out
    from ..training.rcnn import rcnn_task

    click.echo(carry_out(request, rcnn_task))


@click.command("train-reader")
@_training_options("chinese", BUNDLED_READER)
@click.option("--front-end", type=click.Choice(["conv", "zones"]), help="Convolutions, or skeleton zone features.")
def train_reader(front_end: str | None, **options: Any) -> None:
    """Train the line reader, which finds any keyword, into the folder RUN. The same command resumes a stopped run.

    Presets: chinese (scene text, rendered while training), chinese-tune and chinese-adapt (with --from), and
    handwriting (with --real). For a GPU: chinese-gpu and chinese-tune-gpu.
    """
    if front_end:
        options["changes"] += (f"network.front_end={front_end}",)
    request = _request(**options)
    from ..training.loop import carry_out
    from ..training.reader import reader_task

    click.echo(carry_out(request, reader_task))
