"""`synthzh fit`"""

from pathlib import Path

import click

from .options import PATH, workers_option
from .program import say, warn

_UNDRAWABLE_SHOWN = 20


@click.command()
@click.argument("data", type=PATH)
@click.option("--output", "-o", type=PATH, required=True, metavar="DIR", help="A new folder for the recipe.")
@click.option(
    "--fonts", multiple=True, metavar="PATH|system|bundled", help="The fonts to choose among; may be repeated."
)
@click.option(
    "--lines/--whole",
    "are_lines",
    default=None,
    help="Each picture is the crop of one line, or a whole picture.  [default: by their sizes]",
)
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="The most pictures to use.  [default: 400, or 2,000 lines]"
)
@workers_option
def fit(
    data: Path, output: Path, fonts: tuple[str, ...], are_lines: bool | None, sample: int | None, workers: int
) -> None:
    """Write a recipe whose samples look like the pictures in DATA, which need no labels.

    DIR gets recipe.toml, a report, and copies of your pictures with their text erased.
    """
    import shlex

    from ..files.folders import describe_skipped
    from ..files.output_folders import output_folder
    from ..files.parallel import one_thread
    from ..fitting import run
    from ..fitting.inputs import find_inputs
    from ..recipe import Recipe
    from ..views import counted
    from ..views.fit import REPORT, medians, write_fit_report
    from .progress import progress

    font_sources = Recipe.checked({"fonts": fonts}, "--fonts").fonts
    inputs = find_inputs(data, are_lines, sample)
    if inputs.skipped:
        say(describe_skipped(inputs.skipped), err=True)
    used = [data, *(font for font in font_sources if isinstance(font, Path))]
    with output_folder(output, "fit", replace=True, inputs=used) as folder, one_thread():
        result = run.fit(inputs, folder, font_sources, workers, progress)
        write_fit_report(folder / REPORT, output.resolve().name, result)

    for fault in result.faults:
        say(f"Skipped {fault}", err=True)
    if result.undrawable:
        warn(f"no font draws {result.undrawable[:_UNDRAWABLE_SHOWN]}, which your text holds; add one with --fonts")
    pictures = result.pictures
    labelled = sum(bool(image.texts or image.ignore) for image in inputs.pictures)
    whole = counted(inputs.total, "line" if inputs.are_lines else "picture")
    say(f"Fitted to {len(pictures):,} of {whole}; {f'{labelled:,}' if labelled else 'none'} had labels.")
    if not inputs.are_lines:
        erased, left = sum(len(each.erased) for each in pictures), sum(len(each.ignore) for each in pictures)
        say(f"Erased {counted(erased, 'line')}; {left:,} others stay as ignore regions.")
    say(f"{'Median':<28}{'yours':>8}{'rendered':>10}")
    for title, real, ours in medians(result):
        say(f"{title:<28}{real:>8.1f}{ours:>10.1f}")
    say(f"{output} holds copies of your pictures and their words: share it only where you may share those.")
    say(f"Look at {output / REPORT}")
    say(f"Next: {shlex.join(['synthzh', 'render', 'out', '--recipe', str(output / run.RECIPE)])}")
