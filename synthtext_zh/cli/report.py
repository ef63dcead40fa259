"""`synthzh report`."""

from pathlib import Path

import click

from .options import PATH, workers_option
from .program import say


@click.command()
@click.argument("shards", type=PATH)
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE.html")
@click.option("--real", type=PATH, metavar="DATA", help="Labelled real images, whose distributions are shown beside.")
@workers_option
def report(shards: Path, output: Path, real: Path | None, workers: int) -> None:
    """Write one self-contained HTML page about SHARDS: samples, histograms, fonts, keywords and what was skipped."""
    from ..formats import read_labelled
    from ..parallel import one_thread
    from ..storage import check_suffix
    from ..views.measures import measure_real, measure_shards
    from ..views.page import PAGE_SUFFIXES
    from ..views.report import write_report
    from .watching import counts, list_reasons, open_as_far_as_it_goes, progress

    check_suffix(output, *PAGE_SUFFIXES)
    samples = open_as_far_as_it_goes(shards)
    with one_thread():
        theirs = measure_real(read_labelled(real), workers, progress) if real else None
        ours = measure_shards(samples, workers, progress)
    write_report(output, samples, ours, theirs)
    say(f"{output}: {counts(ours.tally)}.")
    if theirs:
        list_reasons("Real images that were not measured:", theirs.tally.skipped)
