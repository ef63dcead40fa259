"""`spotter train-reader`."""

from pathlib import Path

import click

from ..options import require_extra, training_options


@click.command("train-reader")
@training_options("chinese")
@click.option("--front-end", type=click.Choice(["conv", "zones"]), help="Convolutions, or skeleton zone features.")
def train_reader(
    run: Path,
    preset: str,
    shards: tuple[Path, ...],
    recipes: tuple[str, ...],
    start: Path | None,
    real: Path | None,
    mix: tuple[int, int],
    keywords_file: Path | None,
    steps: int | None,
    seed: int,
    device: str | None,
    changes: tuple[str, ...],
    front_end: str | None,
) -> None:
    """Train the line reader, which finds any keyword, into the folder RUN.

    Presets: chinese (scene text, rendered while training) and handwriting (give --real).
    """
    require_extra(training=True)
    from synthtext_zh.formats import read_labelled
    from synthtext_zh.storage import digest

    from ..devices import pick_device
    from ..keywords import gather_keywords
    from ..sources import blend, synthetic
    from ..training import train
    from .task import preset_for, reader_task

    settings = preset_for(preset, start).overridden(changes, steps)
    settings = settings.changed({"network.front_end": front_end} if front_end else {})
    where = pick_device(device)
    keywords = list(gather_keywords(file=keywords_file))
    drawn = settings.load_recipes(recipes) if recipes or not shards else []
    if keywords:
        drawn = [recipe.changed({"keywords.words": keywords}) for recipe in drawn]
    pictures = read_labelled(real) if real else []
    source = blend(synthetic(shards, drawn, seed), pictures, mix, seed)
    transcribed = [text for picture in pictures for text in picture.texts]
    data = digest(*(str(path.resolve()) for path in shards), *map(repr, drawn), *transcribed, repr(mix))
    task = reader_task(settings, source, keywords + ([] if settings.charsets else transcribed), start, seed, data)
    click.echo(train(run, task, settings, seed, where))
