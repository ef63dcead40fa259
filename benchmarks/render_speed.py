"""CPU time of `synthzh render` for each image, beside a JPEG encode and decode of the same images, and beside trdg.

python benchmarks/render_speed.py [--backgrounds PHOTOS] [--trdg VENV/bin/python]

The whole command is timed, start-up and writing included, with the package compiled and surfaces cached. A machine's
speed swings, so the JPEG is timed, warm, on the other core all the while that the command runs. The best of several
rounds is shown. trdg needs a venv of its own: pip install --no-deps trdg; pip install 'pillow<10' 'numpy<2'
'opencv-python-headless<4.11' requests tqdm wikipedia arabic-reshaper 'python-bidi<0.5'
"""

import argparse
import compileall
import json
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import cv2
import numpy as np
from costs import Cost, run

import synthtext_zh
from synthtext_zh import Shards
from synthtext_zh.files.parallel import one_thread
from synthtext_zh.files.pictures import decode_jpeg
from synthtext_zh.files.storage import bundled
from synthtext_zh.glyphs import charset

COUNTS = {"street": 8000, "web": 8000, "document": 2000, "lines": 40_000}
FIRST_IMAGES = 200
YARDSTICK_IMAGES = 100
YARDSTICK_REST = 6  # times as long as it works, so that it hardly slows the command
LARGE_BLOCK_BYTES = 30 << 20

TRDG = """
import io, json, sys, time
from trdg.generators import GeneratorFromStrings
lines, font = json.load(sys.stdin)
start = time.process_time()
for image, _ in GeneratorFromStrings(lines, len(lines), [font], "cn", size=48, skewing_angle=3, random_skew=True,
                                     blur=1, random_blur=True):
    if image:
        image.convert("RGB").save(io.BytesIO(), "JPEG")
print(time.process_time() - start)
"""


def some_images(shards: Shards) -> list[bytes]:
    """Not decoded: a command's peak memory counts that of the process that starts it."""
    return [shards[number * len(shards) // YARDSTICK_IMAGES].jpeg for number in range(YARDSTICK_IMAGES)]


def jpeg_seconds(images: list[bytes]) -> float:
    """The mean CPU time of an encode and a decode, warm."""
    np.empty(LARGE_BLOCK_BYTES, np.uint8)  # once this is freed, glibc stops mapping the pages of each picture anew
    times = []
    for image in map(decode_jpeg, [images[-1], *images]):
        start = time.thread_time()
        cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1], cv2.IMREAD_COLOR)
        times.append(time.thread_time() - start)
    return float(np.mean(times[1:]))


def beside_jpeg(images: list[bytes], *command: object) -> tuple[Cost, float]:
    """What the command costs, and the mean seconds of a round trip of these images meanwhile."""
    means = []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run, *command)
        while not (means and running.done()):
            means.append(jpeg_seconds(images))
            time.sleep(YARDSTICK_REST * means[-1] * len(images))
    return running.result(), float(np.mean(means))


def trdg_seconds(python: str, lines: list[str]) -> float:
    """For each character of the same strings, as bare lines on noise."""
    task = json.dumps([lines, str(bundled("fonts") / "NotoSansSC-Regular.woff2")])
    done = subprocess.run([python, "-c", TRDG], input=task, capture_output=True, text=True, check=True)
    return float(done.stdout.split()[-1]) / sum(map(len, lines))


def measure(recipe: str, options: argparse.Namespace, scratch: Path) -> None:
    count, out = max(YARDSTICK_IMAGES, round(options.scale * COUNTS.get(recipe, COUNTS["document"]))), scratch / recipe
    command = ["synthzh", "render", out, "--recipe", recipe, "--count", count]
    command += ["--backgrounds", options.backgrounds] if options.backgrounds else []
    if recipe == "lines":
        (scratch / "ten.txt").write_text("\n".join(ten_character_lines()), "utf-8")
        command += ["--text", scratch / "ten.txt"]
    two = run(*command, "--workers", 2)
    shards = Shards(out)
    lines = [line.text for sample in shards for line in sample.lines]
    images = some_images(shards)
    rounds = []
    for _ in range(options.rounds):
        shutil.rmtree(out)
        rounds.append(beside_jpeg(images, *command, "--workers", 1))
    one, jpeg = min(rounds, key=lambda pair: pair[0].cpu)
    each, character = one.cpu / count, one.cpu / sum(map(len, lines))
    print(
        f"{recipe}, {count:,} images: {each * 1e3:.2f} ms an image, JPEG {jpeg * 1e3:.2f} ms, ratio {each / jpeg:.2f}; "
        f"{len(lines) / count:.1f} lines; two workers {one.wall / two.wall:.2f} times one, "
        f"{count / two.wall:.0f} a second; peak {one.peak:.0f} MB; {character * 1e3:.3f} ms a character",
        flush=True,
    )
    if options.trdg:
        theirs = trdg_seconds(options.trdg, lines[:1500])
        print(f"  trdg: {theirs * 1e3:.3f} ms a character, {theirs / character:.1f} times ours")


def first_images(scratch: Path) -> Cost:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        return run(
            "synthzh", "render", f"{folder}/out", "--count", FIRST_IMAGES, "--workers", 2, cache=f"{folder}/cache"
        )


def ten_character_lines() -> list[str]:
    rng, common = Random(0), charset("gb2312-1")
    return ["".join(rng.choices(common, k=10)) for _ in range(20_000)]


@one_thread()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipes", nargs="*", default=list(COUNTS))
    parser.add_argument("--backgrounds")
    parser.add_argument("--trdg", help="the Python of a venv that holds trdg")
    parser.add_argument("--scale", type=float, default=1, help=f"a factor on the numbers of images: {COUNTS}")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    compileall.compile_dir(Path(synthtext_zh.__file__).parent, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as folder:
        first = min((first_images(Path(folder)) for _ in range(options.rounds)), key=lambda cost: cost.wall)
        print(f"the first {FIRST_IMAGES} images, two workers, empty caches: {first.wall:.1f} s, {first.cpu:.1f} CPU s")
        if options.backgrounds:
            run("synthzh", "backgrounds", "prepare", options.backgrounds)
        for recipe in options.recipes:
            measure(recipe, options, Path(folder))


if __name__ == "__main__":
    main()
