"""Model files: safetensors whose metadata holds a card that says what the weights are."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import safetensors.torch
import torch
from pydantic import BaseModel, ConfigDict, ValidationError
from safetensors import SafetensorError, safe_open

from synthtext_zh.errors import InputError
from synthtext_zh.storage import atomic

FORMAT = 1
BUNDLED = Path(__file__).parent / "weights"
BUNDLED_RCNN = BUNDLED / "keywords.safetensors"
Weights = dict[str, torch.Tensor]
_KINDS = {"rcnn": "a keyword R-CNN (--model)", "reader": "a line reader (--reader)"}


class Card(BaseModel):
    """All that is needed, besides the weights, to rebuild a model. It holds no paths."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["rcnn", "reader"]
    settings: dict[str, Any]  # the network's own, as JSON values
    keywords: tuple[str, ...] = ()
    alphabet: str = ""  # the characters that the network tells apart, in the order of its classes
    steps: int = 0  # of training, over all the runs that led here
    samples: int = 0  # distinct ones drawn; a run that continues from this file starts after them


def write_tensors(path: Path, tensors: Mapping[str, torch.Tensor], notes: Mapping[str, str]) -> None:
    """Write a safetensors file, whole or not at all."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with atomic(path) as scratch:
        scratch.write_bytes(safetensors.torch.save(plain, {"spotter_format": str(FORMAT), **notes}))


def read_tensors(path: Path) -> tuple[Weights, dict[str, str]]:
    """Any safetensors file's tensors, half precision widened to float32, and its metadata."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        with safe_open(path, "pt") as file:
            tensors, notes = {name: file.get_tensor(name) for name in file.keys()}, file.metadata() or {}  # noqa: SIM118
    except SafetensorError as error:
        raise InputError(f"{path}: not a whole safetensors file ({error})") from error
    if notes.get("spotter_format", str(FORMAT)) != str(FORMAT):
        raise InputError(f"{path}: written by a later release; upgrade synthtext-zh")
    return {name: t.float() if t.is_floating_point() else t for name, t in tensors.items()}, notes


def halved(weights: Mapping[str, torch.Tensor]) -> Weights:
    """In float16, but for vectors: they are small, and a variance may lie outside float16's range."""
    return {name: t.half() if t.is_floating_point() and t.ndim > 1 else t for name, t in weights.items()}


def save_model(path: Path, card: Card, weights: Mapping[str, torch.Tensor]) -> None:
    write_tensors(path, weights, {"card": card.model_dump_json()})


def load_model(path: Path, kind: str | None = None) -> tuple[Card, Weights]:
    """A model file, or the one in a run's folder; with `kind`, only a model of that kind."""
    path = path / "model.safetensors" if path.is_dir() else path
    weights, notes = read_tensors(path)
    try:
        card = Card.model_validate_json(notes.get("card", ""))
    except ValidationError as error:
        raise InputError(f"{path}: not a spotter model; a training run leaves one as model.safetensors") from error
    if kind and card.kind != kind:
        raise InputError(f"{path}: this is {_KINDS[card.kind]}, not {_KINDS[kind]}")
    return card, weights


def fill(model: torch.nn.Module, weights: Mapping[str, torch.Tensor], source: Path | str) -> None:
    """Load `weights`, which must be all and only those of `model`."""
    shapes = {name: tensor.shape for name, tensor in model.state_dict().items()}
    given = {name: tensor.shape for name, tensor in weights.items()}
    if odd := sorted(name for name in shapes | given if shapes.get(name) != given.get(name)):
        raise InputError(f"{source}: the weights do not fit this network ({odd[0]}); use the settings that made them")
    model.load_state_dict(weights)
