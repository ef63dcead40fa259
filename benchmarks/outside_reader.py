"""How much of the labels PP-OCR reads back from the pixels: python benchmarks/outside_reader.py SHARDS

Needs `pip install rapidocr onnxruntime`. Accuracy is 1 - edit distance / characters, without spaces and with
full-width forms folded, on crops with `--margin` around them.
"""

import argparse
import unicodedata
from collections import defaultdict
from itertools import islice

import cv2
import numpy as np
from edits import edit_distance
from rapidocr import RapidOCR

from synthtext_zh import Shards
from synthtext_zh.geometry import rectify


def folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shards")
    parser.add_argument("--crops", type=int, default=500, help="of each kind")
    parser.add_argument("--margin", type=float, default=0.1, help="in heights; 0 cuts as real lines are cut")
    options = parser.parse_args()
    crops: dict[str, list[tuple[np.ndarray, str]]] = defaultdict(list)
    for sample in islice(Shards(options.shards), 2 * options.crops):
        labels = [
            (
                "vertical lines" if line.vertical else "curved lines" if len(line.polygon) > 4 else "horizontal lines",
                line,
                line,
            )
            for line in sample.lines
        ]
        labels += [("keywords", word, sample.lines[word.line]) for word in sample.keywords]
        for kind, label, line in labels:
            if len(crops[kind]) < options.crops:
                crop = cv2.cvtColor(rectify(sample.image, label.polygon, (options.margin,) * 4), cv2.COLOR_RGB2BGR)
                crops[kind].append((np.rot90(crop).copy() if line.vertical else crop, folded(label.text)))

    reader = RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
    for kind, pairs in sorted(crops.items()):
        read = (reader(crop, use_det=False, use_cls=False).txts or ("",) for crop, _ in pairs)
        errors = sum(edit_distance(text, folded(got[0])) for (_, text), got in zip(pairs, read, strict=True))
        print(f"{kind}: {1 - errors / sum(len(text) for _, text in pairs):.3f} of the characters in {len(pairs)} crops")


if __name__ == "__main__":
    main()
