"""How far the normals of found surfaces are from the truth, beside the guess that everything faces the camera.

    python benchmarks/surfaces.py [RGBD_FOLDER] [--built 100]

RGBD_FOLDER holds NAME_rgb.png, NAME_depth.png and index.json (a list of {"name", "fx_fy_cx_cy"}). There the truth is
the plane through each 21-pixel window of measured depth, where that window is flat. No method is told the intrinsics.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np

from synthtext_zh.backgrounds.built import Viewpoint, build_row
from synthtext_zh.backgrounds.depth import Depth, read_depth
from synthtext_zh.backgrounds.depth_model import relative
from synthtext_zh.backgrounds.finding import find_surfaces
from synthtext_zh.backgrounds.surfaces import Surfaces, unit
from synthtext_zh.files.pictures import read_picture
from synthtext_zh.geometry import scale_shift

# The surfaces that each method finds, the true normals (0 where unknown), and the true lens in unit coordinates.
Case = tuple[dict[str, Surfaces], np.ndarray, np.ndarray]


def measured_normals(inverse: np.ndarray, lens: np.ndarray, cells: tuple[int, int]) -> np.ndarray:
    height, width = inverse.shape
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    terms = np.dstack([np.dstack([x, y, np.ones_like(x)]) @ np.linalg.inv(lens).T, inverse]) * (inverse > 0)[..., None]
    products = [cv2.blur(terms[..., i] * terms[..., j], (21, 21)) for i in range(4) for j in range(4)]
    moments = np.dstack([cv2.resize(each, cells, interpolation=cv2.INTER_NEAREST_EXACT) for each in products])
    moments = moments.reshape(cells[1], cells[0], 4, 4)
    planes = np.linalg.solve(moments[..., :3, :3] + 1e-12 * np.eye(3), moments[..., :3, 3:])[..., 0]
    misfit = moments[..., 3, 3] - (planes * moments[..., :3, 3]).sum(axis=2)
    flat = (moments[..., 2, 2] > 0.03) & (misfit < 0.006**2 * moments[..., 3, 3])
    return unit(planes) * flat[..., None]


def photographs(folder: Path) -> Iterator[Case]:
    for entry in json.loads((folder / "index.json").read_text(encoding="utf-8")):
        image = read_picture(folder / f"{entry['name']}_rgb.png")
        inverse = read_depth(folder / f"{entry['name']}_depth.png")
        fx, fy, cx, cy = entry["fx_fy_cx_cy"]
        lens = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]) / [[image.shape[1]], [image.shape[0]], [1]]
        # A model's output has no holes, and an unknown scale and shift.
        holes = (inverse == 0).astype(np.uint8)
        _, nearest = cv2.distanceTransformWithLabels(holes, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
        found = {
            "lines": find_surfaces(image),
            "depth file": find_surfaces(image, Depth(inverse)),
            "depth up to scale and shift": find_surfaces(image, relative(7 * inverse[holes == 0][nearest - 1] - 3)),
        }
        yield found, measured_normals(inverse, lens, found["lines"].regions.shape[::-1]), lens


def built(count: int) -> Iterator[Case]:
    """The truth is known on the walls over the shops."""
    for rng in map(Random, range(count)):
        viewpoint = Viewpoint(rng.uniform(60, 160), 0, rng.uniform(-0.9, 0.9), 0, (0, 0))
        stage, shops, *_ = build_row(rng, (800, 600), viewpoint, indoors=False)
        stage.enlarge()
        found = find_surfaces(stage.image)
        stage.image[:] = 0
        for shop in shops:
            stage.fill(stage.front(shop.left, -shop.roof, shop.right, -shop.lintel, 0), (1, 1, 1))
        truth = cv2.resize(stage.image, found.regions.shape[::-1]) * stage.rotation[:, 2]
        if truth.any():
            yield {"lines": found}, truth, scale_shift(1 / 800, 1 / 600) @ stage.lens


def report(title: str, cases: Iterator[Case]) -> None:
    errors, covered = defaultdict(list), defaultdict(list)
    for found, truth, lens in cases:
        known = truth.any(axis=2)
        for method, surfaces in found.items():
            normals = unit(np.cross(surfaces.planes[:, :, 0], surfaces.planes[:, :, 1]) @ lens)
            cells = known & (surfaces.regions > 0)
            guesses = {method: normals[surfaces.regions[cells] - 1]}
            if method == "lines":
                guesses["facing the camera"] = np.array([0, 0, 1.0])
            for name, guess in guesses.items():
                errors[name].append(np.degrees(np.arccos(np.abs((guess * truth[cells]).sum(axis=1)).clip(0, 1))))
                covered[name].append(cells.sum() / known.sum())
    print(f"\n{title:32}{'mean':>7}{'median':>8}{'< 15°':>8}{'covered':>9}")
    for name, each in errors.items():
        pooled = np.concatenate(each)
        shares = f"{(pooled < 15).mean():8.0%}{np.mean(covered[name]):9.0%}"
        print(f"{name:32}{pooled.mean():6.1f}°{np.median(pooled):7.1f}°{shares}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rgbd", type=Path, nargs="?")
    parser.add_argument("--built", type=int, default=100, help="how many built scenes")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if arguments.rgbd:
        report("Measured depth", photographs(arguments.rgbd))
    if arguments.built:
        report("Built scenes", built(arguments.built))
