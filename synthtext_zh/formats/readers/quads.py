"""MTWI, RCTW-17 and ICDAR 2015: a text file of quads for each picture. `quadfiles` tells their rows apart."""

from ...quadfiles import holds_quads, read_quad_file
from .dataset import Dataset, LabelledImage


def read(dataset: Dataset) -> list[LabelledImage]:
    return [LabelledImage(picture, *read_quad_file(label)) for picture, label in dataset.pairs(".txt", holds_quads)]
