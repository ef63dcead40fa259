"""Self-contained HTML pages. Templates lie in `templates/`, extend `base.html`, and escape every value."""

import base64
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np

from ..pictures import encode_jpeg
from ..storage import atomic


def data_uri(image: np.ndarray) -> str:
    """A picture for `<img src>`: uint8 (H, W) grey as PNG, or (H, W, 3) RGB as JPEG."""
    kind, data = ("png", cv2.imencode(".png", image)[1].tobytes()) if image.ndim == 2 else ("jpeg", encode_jpeg(image))
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def write_page(template_name: str, path: Path, **values: Any) -> None:
    """Fill `templates/TEMPLATE_NAME` with `values`. The base template has the blocks `title`, `style` and `body`."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template(template_name).render(**values)
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")
