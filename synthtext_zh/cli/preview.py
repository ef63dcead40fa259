"""`synthzh preview`."""

from pathlib import Path

import click

from .options import PATH


@click.command()
@click.argument("shards", type=PATH)
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE.png", help="A .png, .jpg or .webp file.")
@click.option("--count", type=click.IntRange(1, 1000), metavar="N", help="Samples.  [default: 12, or 150 bare lines]")
@click.option("--start", type=click.IntRange(0), default=0, metavar="N", help="The first sample to show.")
@click.option("--index", "indices", type=int, multiple=True, metavar="N", help="Show this sample; may be repeated.")
@click.option("--seed", type=int, metavar="N", help="Pick the samples at random.")
@click.option("--tile", type=click.IntRange(32, 8192), default=600, metavar="PX", help="Longest side of a sample.")
@click.option("--polygons/--no-polygons", default=True, help="Draw lines, keywords, ignored regions and indices.")
@click.option("--characters", is_flag=True, help="Draw each character's quad too.")
def preview(
    shards: Path,
    output: Path,
    count: int | None,
    start: int,
    indices: tuple[int, ...],
    seed: int | None,
    tile: int,
    polygons: bool,
    characters: bool,
) -> None:
    """Draw a contact sheet of SHARDS.

    Lines are green, with a dot on the first corner; keywords are magenta and ignored regions grey.
    """
    from random import Random

    from ..errors import InputError
    from ..views.sheet import contact_sheet, draw_sample, save_picture
    from .watching import open_as_far_as_it_goes, say

    samples = open_as_far_as_it_goes(shards)
    for index in (start, *indices):
        if not 0 <= index < len(samples):
            raise InputError(f"{shards}: no sample {index}: they run from 0 to {len(samples) - 1}")
    rest = range(start, len(samples))
    count = min(count or (150 if samples.manifest.bare_lines else 12), len(rest))
    chosen = indices or (rest[:count] if seed is None else sorted(Random(seed).sample(rest, count)))
    tiles = [
        draw_sample(sample, tile, polygons=polygons, characters=characters, caption=str(index) if polygons else "")
        for index, sample in zip(chosen, samples.read(chosen), strict=True)
    ]
    save_picture(contact_sheet(tiles), output)
    say(f"{output}: {len(tiles)} of {len(samples):,} samples.")
