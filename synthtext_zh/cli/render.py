"""`synthzh render`."""

from pathlib import Path
from typing import Any

import click

from .options import PATH, recipe_from_options, workers_option
from .program import say, warn


@click.command()
@click.argument("out", type=PATH)
@click.option("--recipe", default="street", show_default=True, metavar="NAME|FILE", help="A bundled recipe or a TOML.")
@click.option("--count", type=int, metavar="N", help="Images.  [default: the recipe's]")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="[default: 0]")
@workers_option
@click.option("--size", metavar="WxH", help="Image size in pixels.")
@click.option(
    "--fonts",
    multiple=True,
    metavar="PATH|system|bundled",
    help="A font file, a folder of them, system (the installed fonts) or bundled (ours); may be repeated.",
)
@click.option("--backgrounds", type=PATH, help="A photograph or a folder of them.")
@click.option(
    "--text", type=PATH, multiple=True, metavar="FILE", help="Your own text, one line a row; may be repeated."
)
@click.option("--keyword", multiple=True, metavar="WORD,...", help="Keywords to add and label; may be repeated.")
@click.option("--keywords", type=PATH, metavar="FILE", help="A file of such keywords.")
@click.option("--palette", type=PATH, metavar="FILE", help="Colours from `synthzh palette fit`.")
@click.option("--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change a recipe key; may be repeated.")
@click.option("--part", default="1/1", metavar="I/N", help="Be job I of N that fill OUT together.")
@click.option("--scheduler", metavar="ADDRESS", help="Render on the Dask cluster at this address.")
def render(out: Path, seed: int, workers: int, part: str, scheduler: str | None, **options: Any) -> None:
    """Render labelled pictures into shards in the folder OUT.

    The same command continues after an interruption and rebuilds damaged shards; a larger --count extends the set.
    """
    import time
    from contextlib import nullcontext

    from ..files.parallel import LocalPool
    from ..glyphs import FontSet
    from ..render import Renderer
    from ..shards.build import build
    from ..shards.claim import Part
    from ..shards.cluster import connect
    from .progress import progress, progress_callback
    from .summary import counts, list_reasons, list_shares

    start = time.monotonic()
    mine, recipe = Part.parse(part), recipe_from_options(**options)
    with connect(scheduler, workers, warn) if scheduler else nullcontext(LocalPool(workers)) as executor:
        with progress_callback("Inspecting fonts", "steps") as report:  # new ones, once, in parallel, into the cache
            FontSet.load(recipe.fonts, recipe.glyphs, workers, progress=report)
        renderer = Renderer(recipe, seed)
        for problem in renderer.problems:
            warn(problem)
        try:
            outcome = build(out, renderer, executor, mine, progress)
        except KeyboardInterrupt:
            say("Stopped. The same command carries on.", err=True)
            raise SystemExit(130) from None
    seconds = time.monotonic() - start

    say(f"{out}{f' (part {part})' if mine.parts > 1 else ''}: {counts(outcome.tally)}.")
    if outcome.rendered:
        say(f"Rendered {outcome.rendered:,} in {seconds:,.1f} s, {outcome.rendered / seconds:,.1f} images/s.")
    elif outcome.tally.images:
        say("All of them were there already.")
    else:
        say(f"There are more parts than the {len(outcome.manifest.shards)} shards: lower shard_size to use them all.")
    if outcome.manifest.count > recipe.count:
        say(f"The folder held more than {recipe.count:,} images; none was removed.")
    if not outcome.manifest.finished:
        say("The set is unfinished until the other parts are done.")
    list_shares(outcome.tally)
    list_reasons("Skipped:", outcome.tally.skipped)
