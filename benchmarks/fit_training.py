"""Whether a fitted recipe teaches a reader more than `web` does, and what self-training adds.

python benchmarks/fit_training.py TRAIN_IMAGES DEV WORK [--steps 300] [--seeds 2] [--from bundled]

Each seed trains three readers for the same steps: on `web`, on the recipe fitted to TRAIN_IMAGES, and on that recipe
with the bundled reader's sure readings of those pictures. No label of TRAIN_IMAGES is used. The readers, and the one
that they start from, then read the labelled lines of DEV in 8 bits. The same command carries on in WORK after an
interruption.
"""

import argparse
import json
import subprocess
from pathlib import Path
from statistics import mean

from edits import edit_distance
from PIL import Image

from synthtext_zh.files.pictures import read_picture
from synthtext_zh.formats import read_labelled
from synthtext_zh.geometry import rectify
from synthtext_zh.keywords import fold_width

MARGINS = (0.1,) * 4
MIN_SCORE = 0.85  # of a reading that becomes a label


def command(*words: object) -> None:
    print("$", *words, flush=True)
    subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)


def letters(text: str) -> str:
    """Only letters, digits and hanzi count, in either case and width."""
    return "".join(filter(str.isalnum, fold_width(text).casefold()))


def cut_lines(dev: Path, folder: Path, most: int | None) -> dict[str, str]:
    """Each line of the first pictures as a file, and its text by the file's name."""
    folder.mkdir(exist_ok=True)
    truth: dict[str, str] = {}
    for labelled in read_labelled(dev)[:most]:
        image = read_picture(labelled.path, upright=labelled.upright)
        for text, polygon in zip(labelled.texts, labelled.polygons or (), strict=True):
            if letters(text):
                Image.fromarray(rectify(image, polygon, MARGINS)).save(folder / (name := f"{len(truth)}.png"))
                truth[name] = letters(text)
    return truth


def error_rate(reader: Path | None, report: Path, lines: Path, truth: dict[str, str]) -> float:
    """Edit distance over the number of characters. None is the bundled reader."""
    if not report.exists():
        if reader:
            command("spotter", "export", reader, report.with_suffix(".onnx"), "--int8")
        chosen = ["--reader", report.with_suffix(".onnx")] if reader else []
        command("spotter", "read", lines, "--lines", *chosen, "--json", report)
    images = json.loads(report.read_text("utf-8"))["images"]
    read = {Path(image["path"]).name: letters("".join(line["text"] for line in image["lines"])) for image in images}
    return sum(edit_distance(text, read.get(name, "")) for name, text in truth.items()) / sum(map(len, truth.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("train", "dev", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", type=int, default=300, help="of each training run")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--preset", default="chinese-adapt")
    parser.add_argument("--from", dest="start", default="bundled", metavar="FILE|bundled")
    parser.add_argument("--dev-pictures", type=int, help="only the first so many, for a trial")
    arguments = parser.parse_args()
    work = arguments.work
    fitted, readings = work / "fit" / "recipe.toml", work / "readings.txt"
    if not fitted.exists():
        command("synthzh", "fit", arguments.train, "--output", fitted.parent)
    if not readings.exists():
        command("spotter", "read", arguments.train, "--min-score", MIN_SCORE, "--labels", readings)
    truth = cut_lines(arguments.dev, work / "lines", arguments.dev_pictures)

    routes = {
        "web": ["--recipe", "web"],
        "fitted": ["--recipe", fitted],
        "self-trained": ["--recipe", fitted, "--real", readings, "--mix", "1:1"],
    }
    shared = ["--preset", arguments.preset, "--steps", arguments.steps, "--from", arguments.start]
    start = None if arguments.start == "bundled" else Path(arguments.start)
    errors = {"start": [error_rate(start, work / "start.json", work / "lines", truth)]}
    for seed in range(arguments.seeds):
        for name, data in routes.items():
            run, report = work / f"{name}-{seed}", work / f"{name}-{seed}.json"
            if not report.exists():
                command("spotter", "train-reader", run, *shared, *data, "--seed", seed)
            errors.setdefault(name, []).append(error_rate(run, report, work / "lines", truth))
            print(f"{run.name}: {errors[name][-1]:.2%}", flush=True)
    print(f"Character errors on {len(truth):,} lines: the mean, its change from `web`, and each seed")
    for name, rates in errors.items():
        seeds = " ".join(f"{rate:.2%}" for rate in rates)
        print(f"{name:14} {mean(rates):.2%}  {mean(rates) / mean(errors['web']) - 1:+.1%}  {seeds}")


if __name__ == "__main__":
    main()
