"""The free space of a page, as the largest upright rectangles that are still empty. Nothing is searched for."""

from ...layout.box import Box

MIN_SIDE = 12  # px; nothing is put in a narrower gap


class Space:
    def __init__(self, whole: Box) -> None:
        self._boxes = [whole]
        self._used: list[Box] = []  # since the boxes were last asked for

    def take(self, used: Box) -> None:
        self._used.append(used)

    @property
    def boxes(self) -> list[Box]:
        while self._used:
            self._cut_out(self._used.pop())
        return self._boxes

    def _cut_out(self, used: Box) -> None:
        """Each free box that it meets gives way to the parts that are left, right, above and below it."""
        used_left, used_top, used_right, used_bottom = used
        kept, parts = [], []
        for box in self._boxes:
            left, top, right, bottom = box
            if left >= used_right or used_left >= right or top >= used_bottom or used_top >= bottom:
                kept.append(box)
                continue
            if used_left - left >= MIN_SIDE:
                parts.append(Box(left, top, used_left, bottom))
            if right - used_right >= MIN_SIDE:
                parts.append(Box(used_right, top, right, bottom))
            if used_top - top >= MIN_SIDE:
                parts.append(Box(left, top, right, used_top))
            if bottom - used_bottom >= MIN_SIDE:
                parts.append(Box(left, used_bottom, right, bottom))
        parts.sort(key=lambda box: (box[0] - box[2]) * (box[3] - box[1]))  # the largest first
        for part in parts:
            left, top, right, bottom = part
            for other_left, other_top, other_right, other_bottom in kept:
                if other_left <= left and other_top <= top and other_right >= right and other_bottom >= bottom:
                    break
            else:
                kept.append(part)
        self._boxes = kept

    def holding(self, width: float, height: float) -> list[Box]:
        return [box for box in self.boxes if box[2] - box[0] >= width and box[3] - box[1] >= height]
