"""What lines say: from a picture and its polygons to text, and to the posteriors that a search needs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry import extent, is_vertical
from .alphabet import Alphabet
from .crops import MARGINS, Crop, Margins, cut_handwriting, cut_scene
from .networks import Network
from .posteriors import BLANK_FRAME, best_path, prune
from .scaling import round_up
from .strips import LENGTH_STEP, footprint, pack

RECOGNISER_OUTPUTS = ("labels", "log_probabilities")

_SURENESS = 6  # the power of its score by which a reading is weighed
_STRIP_PX = 1536  # at least, where there is so much. Fewer strips need less padding, and more speed up the LSTM.
_PIXELS_AT_ONCE = 1 << 13  # of the strips' length; the output layer needs about 10 kB for each
_MIN_FRAMES_A_CHARACTER = 2.5  # with fewer, narrow letters are dropped
_STRETCH = 1.5  # for a second reading of such a line
_SURE_SCORE = 0.95  # such a line needs none
_MIN_STRETCHED_CHARACTERS = 3


@dataclass(frozen=True, eq=False)
class TextLine:
    text: str
    score: float  # the mean probability of its characters; 0 if it has none
    polygon: np.ndarray  # float32 (n, 2), clockwise from the text's own top left
    vertical: bool
    frames: np.ndarray  # `posteriors.FRAME` records
    rejected: bool = False  # another outline of its place read better; a search still looks at it
    follows: int = -1  # the index of the line whose text wraps into this one, or -1

    @property
    def support(self) -> float:
        """What speaks for this reading against another of the same place: sure characters add, unsure ones subtract."""
        return len(self.text) * (self.score - 0.5)

    @property
    def weight(self) -> float:
        """Its characters, counted only as far as they are sure."""
        return len(self.text) * self.score**_SURENESS

    @property
    def aspect(self) -> float:
        """Its length in thicknesses: about as many hanzi fit."""
        width, height = (max(side, 1.0) for side in extent(self.polygon))
        return height / width if self.vertical else width / height


class Recogniser:
    def __init__(self, network: Network) -> None:
        settings = network.card["settings"]
        self.network, self.alphabet = network, Alphabet(network.card["alphabet"])
        self.handwriting = settings["kind"] == "handwriting"
        self._height, self._frame_px = settings["height"], settings["stride"]

    def read(self, image: np.ndarray, polygons: Sequence[np.ndarray], margins: Margins = MARGINS) -> list[TextLine]:
        """One result for each polygon of an RGB picture, read the way up that the polygon says."""
        if self.handwriting:
            return [self.read_handwriting(image, polygon) for polygon in polygons]
        crops = [cut_scene(image, polygon, is_vertical(polygon), self._height, margins) for polygon in polygons]
        lines = self._lines(crops, polygons)
        narrow = [index for index, line in enumerate(lines) if self._is_narrow(line, crops[index])]
        wider = [cut_scene(image, polygons[index], False, self._height, margins, _STRETCH) for index in narrow]
        for index, line in zip(narrow, self._lines(wider, [polygons[index] for index in narrow]), strict=True):
            lines[index] = max(lines[index], line, key=lambda each: each.support)
        return lines

    def read_handwriting(self, image: np.ndarray, polygon: np.ndarray | None) -> TextLine:
        """With no polygon, the picture is the line."""
        crop, quad = cut_handwriting(image, polygon, self._height)
        return self._lines([crop], [quad])[0]

    def _is_narrow(self, line: TextLine, crop: Crop) -> bool:
        frames = crop.pixels.shape[1] / self._frame_px
        crowded = frames < _MIN_FRAMES_A_CHARACTER * len(line.text)
        is_long_row = not crop.vertical and len(line.text) >= _MIN_STRETCHED_CHARACTERS
        return crowded and is_long_row and line.score < _SURE_SCORE

    def _lines(self, crops: Sequence[Crop], polygons: Sequence[np.ndarray]) -> list[TextLine]:
        lines = []
        for crop, polygon, frames in zip(crops, polygons, self._frames(crops), strict=True):
            text, score = text_of(frames, self.alphabet)
            lines.append(TextLine(text, score, polygon, crop.vertical, frames))
        return lines

    def _frames(self, crops: Sequence[Crop]) -> list[np.ndarray]:
        """The pruned posteriors of each crop."""
        frames: dict[int, np.ndarray] = {}
        for vertical in (False, True):
            own = [index for index, crop in enumerate(crops) if crop.vertical == vertical]
            if own:
                frames.update(zip(own, self._frames_one_way([crops[index] for index in own]), strict=True))
        return [frames[index] for index in range(len(crops))]

    def _frames_one_way(self, crops: Sequence[Crop]) -> list[np.ndarray]:
        """Of crops that are all horizontal or all vertical. The strips get one length that leaves little padding."""
        footprints = [footprint(crop) for crop in crops]
        count = max(1, sum(footprints) // max(_STRIP_PX, *footprints))
        strips = pack(crops, round_up(sum(footprints) // count, LENGTH_STEP) + LENGTH_STEP * (count > 1))
        at_once = max(1, _PIXELS_AT_ONCE // strips.pixels.shape[2])
        outputs: list[tuple[np.ndarray, ...]] = []
        for first in range(0, len(strips.pixels), at_once):
            inputs = {"lines": strips.pixels[first : first + at_once], "vertical": np.array(crops[0].vertical)}
            outputs += zip(*self.network.run(RECOGNISER_OUTPUTS, inputs), strict=True)
        frames = {}
        for (labels, log_p), places in zip(outputs, strips.places, strict=True):
            for index, left in places:
                length, (start, end) = crops[index].pixels.shape[1], crops[index].ends
                middles = np.arange(0, length, self._frame_px) + self._frame_px / 2
                own = slice(left // self._frame_px, left // self._frame_px + len(middles))
                frames[index] = prune(labels[own], log_p[own], (middles / length - start) / (end - start))
        return [frames[index] for index in range(len(crops))]


def total_weight(lines: Sequence[TextLine]) -> float:
    return sum(line.weight for line in lines)


def blank_line(polygon: np.ndarray) -> TextLine:
    """A line that was found and not read."""
    return TextLine("", 0.0, polygon, is_vertical(polygon), BLANK_FRAME)


def text_of(frames: np.ndarray, alphabet: Alphabet) -> tuple[str, float]:
    """The likeliest text of one line's frames, and the mean probability of its characters."""
    labels, probabilities, _ = best_path(frames)
    text = " ".join(alphabet.decode(labels.tolist()).split())
    return text, float(probabilities.mean()) if text else 0.0
