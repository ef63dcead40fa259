"""CPU time of writing, opening, reading, verifying, exporting and reporting on a rendered set, in one process.

usage: python benchmarks/shard_speed.py SHARDS [--images 1000] [--formats coco,lmdb]

Opening and random reads use the whole set. The rest uses its first `--images` samples, written again into a scratch
folder. Writing includes the transfer from two workers that render nothing, and their CPU time.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from synthtext_zh import Recipe, Sample, Shards
from synthtext_zh.exports import FORMATS, export
from synthtext_zh.files.parallel import LocalPool, one_thread
from synthtext_zh.files.pictures import decode_jpeg
from synthtext_zh.fitting.measures import measure_shards
from synthtext_zh.shards.build import build
from synthtext_zh.shards.verify import verify
from synthtext_zh.views.report import write_report

REPEATS = 5  # of the samples when writing, so that starting the workers counts for little


@dataclass
class Replay:
    """A renderer that gives samples made earlier."""

    recipe: Recipe
    samples: list[Sample]
    fingerprints: dict[str, str]
    seed: int = 0
    images_for_coverage: int = 0

    def render_many(self, indices: range) -> list[Sample]:
        return [self.samples[index % len(self.samples)] for index in indices]


def cpu() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def timed(name: str, action: Callable[[], Any], images: int = 0) -> Any:
    start = cpu()
    result = action()
    print(f"{name:<28}{1000 * (cpu() - start) / (images or 1):9.3f} ms{' an image' if images else ''}", flush=True)
    return result


def time_reading(path: Path, count: int) -> Shards:
    shards = timed("open", lambda: Shards(path))
    indices = Random(0).choices(range(len(shards)), k=count)
    timed("random read, first pass", lambda: [shards[i].size for i in indices], count)
    jpegs = timed("random read", lambda: [shards[i].jpeg for i in indices], count)
    timed("JPEG decode", lambda: [decode_jpeg(jpeg).shape for jpeg in jpegs], count)
    return shards


def time_commands(shards: Shards, count: int, formats: list[str], scratch: Path) -> None:
    settings = {"scene.kind": shards.manifest.recipe["scene"]["kind"], "keywords.words": shards.keywords}
    recipe = Recipe().changed(
        {**settings, "size": shards.manifest.recipe["size"], "shard_size": shards.manifest.shard_size}
    )
    samples = shards[:count]

    def write(name: str, images: int, workers: int) -> None:
        replay: Any = Replay(recipe.changed({"count": images}), samples, {})
        build(scratch / name, replay, LocalPool(workers))

    timed("write", lambda: write("many", REPEATS * count, 2), REPEATS * count)
    write("set", count, 1)
    small = Shards(scratch / "set")
    timed("verify", lambda: list(verify(small.path)[1]), count)
    for name in formats:
        timed(f"export {name}", lambda name=name: export(small, scratch / name, name), count)
    timed("report", lambda: write_report(scratch / "report.html", small, measure_shards(small)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shards", type=Path)
    parser.add_argument("--images", type=int, default=1000)
    parser.add_argument("--formats", default=",".join(FORMATS))
    arguments = parser.parse_args()
    with one_thread(), tempfile.TemporaryDirectory() as scratch:
        shards = time_reading(arguments.shards, arguments.images)
        size = sum(path.stat().st_size for path in shards.path.glob("*.h5"))
        print(f"{len(shards):,} samples, {size / len(shards) / 1000:.1f} kB each")
        formats = [name for name in arguments.formats.split(",") if name]
        time_commands(shards, min(arguments.images, len(shards)), formats, Path(scratch))


if __name__ == "__main__":
    main()
