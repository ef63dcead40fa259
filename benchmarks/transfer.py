"""What `web` teaches a recogniser, and what each effect is worth: the probe's score with that effect switched off.

    python benchmarks/transfer.py PROBE.py LINES.txt PHOTOS REAL... [--off KEY[,KEY]...] [--seeds 2]

PROBE.py trains a fixed network on 10,000 crops and prints its character accuracy on each folder of real images.
`--off margin` cuts the crops exactly along their polygons.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from costs import run


def scores(options: argparse.Namespace, off: list[str], seed: int) -> list[float]:
    zeros = ["layout.vertical", "keywords.share", *(key for key in off if key != "margin")]
    with tempfile.TemporaryDirectory() as folder:
        shards, crops = Path(folder, "shards"), Path(folder, "crops")
        assets = ["--recipe", "web", "--text", options.lines, "--backgrounds", options.photos]
        run("synthzh", "render", shards, *assets, "--count", 1500, "--seed", seed, *(f"--set={key}=0" for key in zeros))
        run("synthzh", "export", shards, crops, "--format", "paddle-rec", *(["--margin", 0] if "margin" in off else []))
        command = [sys.executable, options.probe, crops / "labels.txt", *options.real, "--seed", str(seed)]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [float(row.split()[-1]) for row in printed.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("probe", "lines", "photos"):
        parser.add_argument(name)
    parser.add_argument("real", nargs="+")
    parser.add_argument("--off", action="append", help="recipe keys to set to 0 together; may be repeated")
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    for off in options.off or [""]:
        found = [scores(options, list(filter(None, off.split(","))), seed) for seed in range(options.seeds)]
        print(f"{off or 'nothing'} off: {np.mean(found, axis=0).round(3).tolist()}, from {found}", flush=True)


if __name__ == "__main__":
    main()
