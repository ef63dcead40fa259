"""Depth from a monocular model such as Depth Anything V2. Only this module imports torch, and only when it runs."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..errors import InputError, require
from ..storage import digest, file_digest, files_under
from .depth import Depth, as_inverse


class ModelError(InputError):
    """The model cannot run, so there is no use in trying another photograph."""


@cache
def identity(name: str) -> str:
    """A hub name as it is; a local folder by its content."""
    if not Path(name).is_dir():
        return f"model {name}"
    return digest(*map(file_digest, files_under(Path(name), frozenset({".json", ".safetensors"}))))


def estimate(name: str, image: np.ndarray) -> Depth:
    """The depth of a uint8 RGB picture. A relative model gives inverse depth up to scale and shift."""
    torch, processor, model = _load(name)
    # The processor keeps the aspect, and rounds the short side of a thin strip down to nothing.
    height, width = image.shape[:2]
    picture = Image.fromarray(image).resize((max(width, height // 4, 16), max(height, width // 4, 16)))
    with torch.inference_mode():
        inputs = processor(images=picture, return_tensors="pt").to(model.device)
        values = model(**inputs).predicted_depth[0].float().cpu().numpy()
    if getattr(model.config, "depth_estimation_type", "relative") == "metric":
        return Depth(as_inverse(values))
    return relative(values)


def relative(values: np.ndarray) -> Depth:
    """Inverse depth of unknown scale and shift. Its least value is only the farthest thing, and no hole."""
    values = np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)
    values = values - values.min()
    return Depth(values / max(float(values.max()), 1e-20) + np.float32(1e-3), shifted=True)


@cache
def _load(name: str) -> tuple[Any, Any, Any]:
    try:
        torch, transformers = require("torch", "depth"), require("transformers", "depth")
    except InputError as error:
        raise ModelError(str(error)) from error
    try:
        processor = transformers.AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
        model = transformers.AutoModelForDepthEstimation.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False
        )
    except Exception as error:  # the hub's client, JSON and safetensors each have errors of their own
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"{name}: cannot load this depth model ({cause}); give a downloaded folder as --model or scene.depth_model"
        ) from error
    return torch, processor, model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
