"""A whole corpus: render, verify, open, read at random and report, with 2,000 images beside it for memory.

python benchmarks/corpus.py rctw17 OUT --backgrounds PHOTOS
"""

import argparse
import tempfile
import time
from pathlib import Path

from costs import run
from render_speed import jpeg_seconds, some_images
from shard_speed import time_reading

from synthtext_zh import Shards
from synthtext_zh.files.parallel import one_thread


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipe")
    parser.add_argument("out", type=Path, help="a new folder, which is kept")
    parser.add_argument("--backgrounds", required=True)
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} exists, and the render would only resume")
    choices = ["--recipe", options.recipe, "--backgrounds", options.backgrounds]
    run("synthzh", "backgrounds", "prepare", options.backgrounds)
    with tempfile.TemporaryDirectory() as scratch:
        print("2,000 images", run("synthzh", "render", f"{scratch}/few", *choices, "--count", 2000), flush=True)
        print("render      ", cost := run("synthzh", "render", options.out, *choices), flush=True)
        print("verify      ", run("synthzh", "verify", options.out), flush=True)
        print("report      ", run("synthzh", "report", options.out, "--output", f"{scratch}/report.html"))
    start = time.perf_counter()
    shards = Shards(options.out)
    opening = time.perf_counter() - start
    size = sum(path.stat().st_size for path in options.out.iterdir())
    with one_thread():
        each, jpeg = cost.cpu / len(shards), jpeg_seconds(some_images(shards))
        print(f"{len(shards):,} images, {size / 1e9:.2f} GB, {size / len(shards) / 1e3:.1f} kB an image")
        print(f"{each * 1e3:.2f} CPU ms an image, {each / jpeg:.2f} times JPEG; opened in {opening * 1e3:.1f} ms")
        time_reading(options.out, 2000)


if __name__ == "__main__":
    main()
