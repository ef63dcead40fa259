"""Self-contained HTML pages. Templates lie in `templates/`, extend `base.html`, and escape every value."""

import base64
import io
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np
from fontTools import subset
from fontTools.ttLib import TTFont

from ..pictures import encode_jpeg
from ..storage import atomic, bundled, check_suffix

PAGE_SUFFIXES = (".html", ".htm")
_FONT = "NotoSansSC-Regular.gb2312.ttf"


def data_uri(image: np.ndarray) -> str:
    """A picture for `<img src>`: uint8 (H, W) grey as PNG, or (H, W, 3) RGB as JPEG."""
    kind, data = ("png", cv2.imencode(".png", image)[1].tobytes()) if image.ndim == 2 else ("jpeg", encode_jpeg(image))
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def write_page(template_name: str, path: Path, **values: Any) -> None:
    """Fill `templates/TEMPLATE_NAME` with `values`. The base template has the blocks `title`, `style` and `body`."""
    check_suffix(path, *PAGE_SUFFIXES)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template(template_name).render(**values)
    page = page.replace("</style>", f"{_font_face(page)}</style>", 1)
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _font_face(page: str) -> str:
    """CSS that carries the page's own Chinese glyphs, for a reader whose machine has none."""
    if page.isascii():
        return ""
    subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"], notdef_outline=True))
    subsetter.populate(unicodes=[ord(char) for char in set(page) if not char.isascii()])
    with TTFont(bundled("fonts") / _FONT, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(file := io.BytesIO())
    data = base64.b64encode(file.getvalue()).decode()
    return f"@font-face {{ font-family: Embedded; src: url(data:font/woff;base64,{data}); }}\n"
