"""`synthzh palette`"""

from pathlib import Path

import click

from .program import say


@click.group()
def palette() -> None:
    """Learn text colours from real pictures."""


@palette.command()
@click.argument("data", type=click.Path(path_type=Path))
@click.option("--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The palette (JSON).")
@click.option("--clusters", default=240, show_default=True, type=click.IntRange(1, 4096), help="Colour schemes.")
@click.option("--workers", type=click.IntRange(1), help="Processes.  [default: all cores]")
def fit(data: Path, output: Path, clusters: int, workers: int | None) -> None:
    """Fit a palette to the labelled real pictures in DATA, for `render --palette`.

    A picture of the schemes is saved beside it as NAME.swatches.png.
    """
    from PIL import Image

    from ..errors import InputError
    from ..formats import read_labelled
    from ..parallel import all_cores, ordered_map
    from ..render.palette_fit import cluster, schemes_in, swatches
    from ..storage import atomic, check_suffix

    check_suffix(output, ".json")
    images = read_labelled(data)
    output.parent.mkdir(parents=True, exist_ok=True)
    schemes = []
    for found in ordered_map(schemes_in, [(image.path, image.polygons) for image in images], workers or all_cores()):
        if isinstance(found, InputError):
            say(f"Skipped {found}", err=True)
        else:
            schemes += found
    if not schemes:
        raise InputError(f"{data}: no line is large and clear enough to take colours from")
    fitted, picture = cluster(schemes, clusters), output.with_suffix(".swatches.png")
    with atomic(output) as scratch:
        scratch.write_text(fitted.to_json(), encoding="utf-8")
    with atomic(picture) as scratch:
        Image.fromarray(swatches(fitted)).save(scratch, "PNG")
    lines = sum(len(image.texts) for image in images)
    click.echo(f"{len(fitted.schemes)} schemes from {len(schemes):,} of {lines:,} lines: {output}, {picture}")
