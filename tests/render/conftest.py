import numpy as np
import pytest
from PIL import Image

from synthtext_zh import Recipe, Renderer
from synthtext_zh.recipe import CameraSettings, LetteringSettings, PaintSettings


def switched_off(table, settings, keep=()):
    return {f"{table}.{key}": 0 for key in settings.model_fields if key not in keep}


@pytest.fixture(scope="session")
def grey_wall(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wall")
    Image.fromarray(np.full((480, 640, 3), 200, np.uint8)).save(folder / "wall.png")
    return folder


@pytest.fixture
def on_grey(grey_wall, tmp_path):
    """A renderer of bare, level, unaltered text on a plain wall, seen by a perfect camera; less any `changes`."""

    def make(rows=(), **changes):
        settings = {
            "size": (640, 480),
            "backgrounds": grey_wall,
            "scene.vary": False,
            "keywords.share": 0,
            "camera.quality": (100, 100),
            "paint.contrast": 100,
            "layout.lines": (3, 5),
            "layout.height": (36, 70),
            **{f"layout.{key}": 0 for key in ("boards", "vertical", "curved", "tilted", "extreme", "emphasis")},
            **switched_off("lettering", LetteringSettings),
            **switched_off("paint", PaintSettings, keep=["contrast"]),
            **switched_off("camera", CameraSettings, keep=["quality"]),
        }
        if rows:
            (tmp_path / "rows.txt").write_text("\n".join(rows), "utf-8")
            settings["text.files"] = [tmp_path / "rows.txt"]
        settings.update({key.replace("__", "."): value for key, value in changes.items()})
        return Renderer(Recipe.load("street").changed(settings))

    return make
