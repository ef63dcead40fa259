"""`spotter read`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from synthtext_zh.cli import say, warn
from synthtext_zh.views import counted

from .batch import left_out, sorted_out, watched
from .options import FILE, FOLDER, check_outputs, model_options, pictures_argument

if TYPE_CHECKING:
    from ..search.results import Transcript


@click.command()
@pictures_argument
@model_options
@click.option("--min-score", type=click.FloatRange(0, 1), default=0, help="Leave out lines that are less sure.")
@click.option("--labels", type=FILE, help="Write labels that PPOCRLabel opens; it wants Label.txt beside the images.")
@click.option("--draw", type=FOLDER, help="Draw the lines and their text into this folder.")
def read(
    paths: tuple[Path, ...],
    report: Path | None,
    min_score: float,
    labels: Path | None,
    draw: Path | None,
    changes: tuple[str, ...],
    **options: Any,
) -> None:
    """Print the text of images, and of the images in folders, in reading order."""
    from synthtext_zh.settings import assignments

    from ..search import reports
    from ..search.pictures import LINES_DRAWING, pictures_under
    from ..search.read import Reader

    pictures, skipped = pictures_under(paths)
    check_outputs([(report, reports.JSON), (labels, reports.LABELS)], pictures)
    if draw:
        from ..search.drawings import Drawings

        drawings = Drawings(pictures, draw, LINES_DRAWING)
    reader = Reader(changes=assignments(changes), **options)
    results, unreadable = sorted_out(watched(reader.transcripts(pictures), "Reading", len(pictures)))
    results = [transcript.sure_of(min_score) for transcript in results]
    try:
        for transcript in results:
            _print(transcript, named=pictures != list(paths) or len(pictures) > 1)
    finally:  # `| head` may have closed the output
        if report:
            images = [transcript.as_json() for transcript in results]
            reports.write_json(report, {"images": images, "unreadable": unreadable, "skipped": skipped})
        for picture in reports.write_labels(labels, results) if labels else ():
            warn(f"{picture}: a label file holds only first pages, and no names with tabs or line breaks")
        for transcript in watched(results, "Drawing", len(results)) if draw else ():
            drawings.write_lines(transcript)
    lines = sum(len(transcript.lines) for transcript in results)
    for note in [*left_out(unreadable, skipped), f"{counted(lines, 'line')} in {counted(len(results), 'image')}"]:
        say(note, err=True)


def _print(transcript: "Transcript", named: bool) -> None:
    if named:
        say(f"==> {transcript.path} <==")
    page = 1
    for line in transcript.lines:
        if line.page != page:
            page = line.page
            say(f"--- page {page} ---")
        say(line.text)
