"""CPU time and peak memory of every command and Python call: on the least input, a usual one, and ten times that.

python benchmarks/commands.py SCRATCH --photos PHOTOS --real DATA [GROUP]...

DATA is labelled real images. SCRATCH gets the inputs, the outputs and the caches. It prints the rows of a Markdown
table. Growth is what each item of the large run costs, over what each of the usual run costs, both less the least run:
1 is linear.
"""

import argparse
import json
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random

from costs import run
from fontTools.ttLib import woff2

from synthtext_zh.exports import FORMATS
from synthtext_zh.files.storage import bundled
from synthtext_zh.formats import read_labelled
from synthtext_zh.glyphs.charsets import charset, is_hanzi

SAMPLES = (1, 200, 2000)
PICTURES = (1, 20, 200)
CHINESE_FONT_BYTES = 1e6  # a bundled font of this size has hanzi
CHINESE_ONE_IN = 25  # of installed fonts
LEAST_MEASURABLE = 0.5  # CPU s; a smaller difference between two runs is noise

RENDERER = """
import sys
from synthtext_zh import Recipe, Renderer
renderer = Renderer(Recipe.load("street"))
for index in range(int(sys.argv[1])): renderer.render(index).image
"""
SHARDS = """
import sys
from synthtext_zh import Shards
for sample in Shards(sys.argv[1]): sample.image
"""
CROPS = """
import sys
from synthtext_zh import CropDataset, Shards
for crop in CropDataset(Shards(sys.argv[1]), height=48): pass
"""


@dataclass(frozen=True)
class Bench:
    scratch: Path
    photos: Path
    real: Path

    def time(self, name: str, sizes: Sequence[int], unit: str, command: Callable[[int], list], cache: str = "") -> None:
        """Runs `command(size)` for each size. With a `cache`, each size has a cache folder of that name to itself."""
        least, usual, large = (
            run(*command(size), cache=self.scratch / (f"cache {cache} {size}" if cache else "cache")) for size in sizes
        )
        added = usual.cpu - least.cpu
        growth = (large.cpu - least.cpu) / (sizes[2] - sizes[0]) * (sizes[1] - sizes[0]) / max(added, LEAST_MEASURABLE)
        cells = [name, f"{' / '.join(f'{size:,}' for size in sizes)} {unit}"]
        cells += [" / ".join(f"{cost.cpu:.1f}" for cost in (least, usual, large))]
        cells += [f"{growth:.1f}" if added > LEAST_MEASURABLE else "", f"{large.peak:.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)

    def path(self, name: str, size: int, suffix: str = "") -> Path:
        return self.scratch / f"{name}-{size}{suffix}"

    def render(self, name: str, count: int, *options: object) -> list:
        return ["synthzh", "render", self.path(name, count), "--count", count, *options]

    def copies(self, name: str, originals: Sequence[Path], count: int) -> Path:
        """A folder of files that each have a number appended, so that all are new to the cache."""
        folder = self.path(name, count)
        folder.mkdir(parents=True, exist_ok=True)
        for number, path in enumerate(islice(cycle(originals), count)):
            copy = folder / f"{number}{path.suffix}"
            if not copy.exists():
                copy.write_bytes(path.read_bytes() + (count + number).to_bytes(4))
        return folder

    def labelled(self, count: int) -> Path:
        """The first real images, with their labels in PaddleOCR's format."""
        folder = self.path("real", count)
        if not folder.exists():
            folder.mkdir()
            with (folder / "Label.txt").open("w", encoding="utf-8") as labels:
                for image in read_labelled(self.real)[:count]:
                    shutil.copy(image.path, folder)
                    lines = zip(image.texts, image.polygons, strict=True)
                    boxes = [{"transcription": text, "points": polygon.tolist()} for text, polygon in lines]
                    print(image.path.name, json.dumps(boxes), sep="\t", file=labels)
        return folder


def rendering(bench: Bench) -> None:
    def with_keywords(count: int) -> list:
        rng, words = Random(0), bench.path("words", count, ".txt")
        words.write_text("\n".join("".join(rng.choices(charset("gb2312-1"), k=3)) for _ in range(count)), "utf-8")
        return bench.render(f"keywords-{count}", 100, "--keywords", words)

    def with_megapixels(count: int) -> list:
        side = round(1000 * count**0.5)
        return bench.render(f"size-{count}", 20, "--size", f"{side}x{side}")

    outputs = "--set=outputs.mask=true", "--set=outputs.clean=true"
    bench.time("`render`", SAMPLES, "images", lambda count: bench.render("street", count))
    bench.time("with masks and clean pictures", (1, 100, 1000), "images", lambda n: bench.render("masks", n, *outputs))
    bench.time("100 images, with", (30, 3000, 30_000), "keywords", with_keywords)
    bench.time("20 images, of", (1, 2, 20), "megapixels", with_megapixels)
    bench.time("`Renderer.render`", (1, 50, 500), "images", lambda count: ["python", "-c", RENDERER, count])


def shards(bench: Bench) -> None:
    def street(count: int) -> Path:
        if not bench.path("street", count).exists():
            run(*bench.render("street", count), cache=bench.scratch / "cache")
        return bench.path("street", count)

    def view(name: str, suffix: str) -> Callable[[int], list]:
        return lambda count: ["synthzh", name, street(count), "--output", bench.path(name, count, suffix)]

    def export(name: str, *options: str) -> Callable[[int], list]:
        out = f"{name}{len(options)}"
        return lambda count: ["synthzh", "export", street(count), bench.path(out, count), f"--format={name}", *options]

    bench.time("`preview`", SAMPLES, "images", view("preview", ".png"))
    bench.time("`report`", SAMPLES, "images", view("report", ".html"))
    bench.time("`verify`", SAMPLES, "images", lambda count: ["synthzh", "verify", street(count)])
    for name in FORMATS:
        bench.time(f"`export`, {name}", SAMPLES, "images", export(name))
    bench.time("`export --validation`, coco", (40, 200, 2000), "images", export("coco", "--validation=0.2"))
    bench.time("`Shards`, decoding", SAMPLES, "images", lambda count: ["python", "-c", SHARDS, street(count)])
    bench.time("`CropDataset`", (1, 40, 200), "images", lambda count: ["python", "-c", CROPS, street(count)])


def photographs(bench: Bench) -> None:
    def photos(count: int) -> Path:
        return bench.copies("photos", sorted(bench.photos.glob("*.jpg")), count)

    def prepare(count: int) -> list:
        return ["synthzh", "backgrounds", "prepare", photos(count)]

    def fit(*command: str, suffix: str = "") -> Callable[[int], list]:
        return lambda n: ["synthzh", *command, bench.labelled(n), "--output", bench.path(command[0], n, suffix)]

    bench.time("`backgrounds prepare`", PICTURES, "photographs", prepare)
    bench.time("again", PICTURES, "photographs", prepare)
    bench.time("`palette fit`", PICTURES, "images", fit("palette", "fit", suffix=".json"))
    bench.time("`keywords pick`", (5, 40, 400), "images", lambda n: ["synthzh", "keywords", "pick", bench.labelled(n)])
    bench.time("`fit`", (1, 5, 50), "images", fit("fit"))


def fonts(bench: Bench) -> None:
    def unpacked(path: Path) -> Path:
        """As users' fonts are, and because a WOFF2 file takes no appended number."""
        woff2.decompress(str(path), str(font := bench.scratch / f"{path.stem}.ttf"))
        return font

    packed = sorted(bundled("fonts").glob("*.woff2"))
    chinese = unpacked(bundled("fonts") / "NotoSansSC-Regular.woff2")
    latin = cycle([unpacked(path) for path in packed if path.stat().st_size <= CHINESE_FONT_BYTES])
    counts = 1, 50, 500
    originals = [chinese, *(next(latin) if number % CHINESE_ONE_IN else chinese for number in range(2, counts[-1] + 1))]

    def render(name: str) -> Callable[[int], list]:
        def command(count: int) -> list:
            folder = bench.copies(f"share-{count}/fonts/installed", originals, count)
            os.environ["XDG_DATA_DIRS"] = str(folder.parents[1])  # where Linux keeps its fonts
            return bench.render(f"{name}-{count}", 1, "--fonts=system")

        return command

    bench.time("`render --fonts system`, 1 image", counts, "new fonts", render("first"))
    bench.time("again", counts, "fonts", render("again"))
    audit = ["synthzh", "fonts", "audit"]
    bench.time("`fonts audit`, after that", counts, "fonts", lambda n: [*audit, bench.scratch / f"share-{n}"])


def searching(bench: Bench) -> None:
    def spotter(name: str, *options: str) -> Callable[[int], list]:
        return lambda count: ["spotter", name, bench.labelled(count), *options]

    labelled_word = "--keyword=" + next(text[:2] for text in read_labelled(bench.real)[0].texts if is_hanzi(text[0]))
    page = f"--html={bench.scratch / 'review.html'}"
    bench.time("`spotter find`", PICTURES, "images", spotter("find", "--keyword=包邮"), cache="readings")
    bench.time("again, with `--html`", PICTURES, "images", spotter("find", "--keyword=正品", page), cache="readings")
    bench.time("`spotter read`, after that", PICTURES, "images", spotter("read"), cache="readings")
    bench.time("`spotter eval`, after that", PICTURES, "images", spotter("eval", labelled_word), cache="readings")


def training(bench: Bench) -> None:
    def train(name: str) -> Callable[[int], list]:
        return lambda steps: ["spotter", name, bench.path(name, steps), "--from=bundled", f"--steps={steps}"]

    bench.time("`spotter train`", (1, 3, 30), "steps", train("train"))
    bench.time("`spotter train-reader`", (1, 3, 30), "steps", train("train-reader"))


GROUPS = {group.__name__: group for group in (rendering, shards, photographs, fonts, searching, training)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scratch", type=Path, help="a new folder")
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--photos", type=Path, required=True)
    parser.add_argument("--real", type=Path, required=True)
    options = parser.parse_intermixed_args()
    options.scratch.mkdir(parents=True)
    bench = Bench(options.scratch.absolute(), options.photos, options.real)
    for program in ("synthzh", "spotter"):
        print(f"{program} --help: {run(program, '--help')}")
    for name in ("empty cache", "again"):
        print(f"200 images, {name}: {run(*bench.render(name, 200), cache=bench.scratch / 'cache')}")
    print("| | Input | CPU s | Growth | Peak MB |\n|---|---|---|---|---|")
    for name in options.groups or GROUPS:
        GROUPS[name](bench)


if __name__ == "__main__":
    main()
