"""`synthzh export`."""

from pathlib import Path
from typing import Any

import click

from .options import PATH, Name, workers_option
from .program import say

FORMATS = ("paddle-det", "paddle-rec", "mmocr", "icdar", "coco", "lmdb", "yolo-obb", "synthtext", "jsonl", "webdataset")
_SHARE = click.FloatRange(0, 1)


@click.command(context_settings={"show_default": True})
@click.argument("shards", type=PATH)
@click.argument("out", type=PATH)
@click.option("--format", "name", type=Name(FORMATS, case_sensitive=False), required=True)
@click.option(
    "--level",
    type=click.Choice(["lines", "keywords", "characters"]),
    default="lines",
    help="What an instance is. In coco and yolo-obb, each keyword or character is a class.",
)
@click.option("--validation", type=_SHARE, default=0.0, metavar="SHARE", help="Split into OUT/train and OUT/val.")
@click.option("--allow-leak", is_flag=True, help="Let train and val share photographs and strings.")
@click.option("--dictionary", type=PATH, metavar="FILE", help="A pretrained model's characters, to begin dict.txt.")
@click.option(
    "--margin",
    type=click.FloatRange(0, 0.5),
    default=0.15,
    metavar="SHARE",
    help="Crops: sides and corners move by about this share of the text's height; 0 cuts along the polygon.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="Of the margins.")
@workers_option
def export(shards: Path, out: Path, name: str, **options: Any) -> None:
    """Write SHARDS into the new folder OUT, in another tool's format."""
    from .. import exports
    from ..shards import Shards
    from ..views import counted
    from .progress import progress
    from .summary import list_reasons

    done = exports.export(Shards(shards), out, name, progress=progress, **options)
    instances = counted(done.instances, options["level"].removesuffix("s"))
    say(f"{out}: {instances} from {counted(done.images, 'image')}, as {name}.")
    for remark in done.remarks:
        say(remark)
    list_reasons("Not carried over exactly:", done.notes)
