"""Inspecting one font file."""

from .charsets import stands_alone
from .files import FontFile
from .findings import Findings, Flaw
from .raster import Outlines, Rasteriser
from .tables import read_tables


def inspect(file: FontFile) -> list[Findings]:
    found = []
    for tables in read_tables(file):
        rasteriser = Rasteriser(Outlines(file, tables.index, tables.instances[0][1]))
        mapped = {char: number for char, number in rasteriser.characters().items() if stands_alone(char)}
        flaws = {c: Flaw("empty", "empty outline") for c, n in mapped.items() if not rasteriser.draw(n, 16).ink.size}
        sound = "".join(char for char in mapped if char not in flaws)
        vertical = {char: tables.vertical[number] for char, number in mapped.items() if number in tables.vertical}
        notes = tables.copyright, tables.licence, tables.embedding
        found += [Findings(name, tables.index, axes, sound, flaws, vertical, *notes) for name, axes in tables.instances]
    return found
