"""The labels of the lines. The matrix that warps a line's ink also projects its polygons, so the two cannot part."""

from collections.abc import Callable, Iterable, Sequence

from ..effects import Picture
from ..geometry import clamped, clipped, is_inside, project
from ..labels import Keyword, Line
from ..layout import Placed

FindKeywords = Callable[[str], Iterable[tuple[int, str]]]  # the start and the keyword of each occurrence


def add_labels(picture: Picture, lines: Sequence[tuple[Placed, float]], keywords_in: FindKeywords) -> None:
    """Give the picture a line for each labelled one, and an ignore region for each of the others.

    Each comes with how far its ink reaches beyond its glyphs, in em.
    """
    blocks: dict[int, int] = {}
    for placed, grow in lines:
        line, to_image = placed.line, placed.to_image
        polygon = project(to_image, line.polygon(margin=grow)) if grow else placed.polygon
        if not placed.labelled:
            picture.ignore += clipped(polygon, picture.size)
            continue
        if grow and not is_inside(polygon, picture.size):  # only the outline leaves the picture
            polygon, grow = placed.polygon, 0.0
        for start, keyword in keywords_in(line.text):
            outline = project(to_image, line.polygon(start, start + len(keyword), grow))
            picture.keywords.append(Keyword(keyword, clamped(outline, picture.size), len(picture.lines)))
        quads = project(to_image, line.char_quads(grow))
        if line.arc:  # the corners of its parts may stand a little outside its polygon
            quads = clamped(quads, picture.size)
        block = blocks.setdefault(placed.block, len(blocks))
        picture.lines.append(Line(line.text, polygon, quads, line.vertical, line.font, block, placed.cell))
