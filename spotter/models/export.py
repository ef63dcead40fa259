"""Trained models as ONNX files of standard operators. docs/onnx.md gives their inputs and outputs."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from torch import Tensor, nn

from synthtext_zh import InputError, __version__
from synthtext_zh.files import Kind
from synthtext_zh.reading import RECOGNISER_OUTPUTS, Maps, Regions, with_checksum

from .card import Card
from .inference import detector_outputs, load_network, reader_features, reader_outputs
from .quantise import detector_samples, halve_lstms, quantise_convolutions, quantise_products, reader_samples
from .rcnn.network import Network as RcnnNetwork
from .rcnn.settings import ModelSettings
from .reader.network import Network as ReaderNetwork
from .reader.settings import NetworkSettings

ONNX_FILE = Kind("ONNX model", (".onnx",))

_OPSET = 17
# The heads' last layers stay in floats: they are small, and their logits need more than 256 levels.
_DETECTOR_INT8_LAYERS = ("/backbone/", "/context/", "/pyramid/", "/line/line.0/", "/reading/")
_READER_INT8_LAYERS = ("/stages.",)
_MAX_TIES = 0.01  # the share of weights that may be rounded either way
_EXAMPLE_PX = (128, 192)  # any size serves, since the graph's sizes are left open
_DETECTOR_AXES = {
    "image": {0: "height", 1: "width"},
    "cores": {0: "height/2", 1: "width/2"},
    "thickness": {0: "height/8", 1: "width/8"},
    **{name: {1: "height/8", 2: "width/8"} for name in ("directions", "keywords")},
    **{name: {0: "regions"} for name in Regions._fields},
}
_READER_AXES = {
    "lines": {0: "count", 2: "length"},
    **{name: {0: "count", 1: "frames"} for name in ("features", *RECOGNISER_OUTPUTS)},
}


def exported(path: Path, *, int8: bool = False, changes: Mapping[str, Any] | None = None) -> bytes:
    """The ONNX file of the model at `path`. `changes` are to an R-CNN's search settings."""
    card, network = load_network(path)
    if isinstance(network, RcnnNetwork):
        model, card = _detector(network, card, int8, changes or {})
    else:
        assert isinstance(network, ReaderNetwork)
        if changes:
            raise InputError(f"{path}: is a line reader, and --set changes an R-CNN")
        model = _reader(network, NetworkSettings.checked(card.settings, str(path)), int8)
    model.producer_name, model.producer_version = ONNX_FILE.mark, __version__
    helper.set_model_props(model, {"card": card.model_dump_json()})
    onnx.checker.check_model(model)
    return with_checksum(model.SerializeToString())


def _detector(network: RcnnNetwork, card: Card, int8: bool, changes: Mapping[str, Any]) -> tuple[onnx.ModelProto, Card]:
    """The Mask R-CNN heads are left out where the search settings do not use them."""
    settings = ModelSettings.checked(card.settings, "").searching(changes)
    heads = [head for head in settings.network.heads if head == "maps" or settings.search.needs_regions] or ["regions"]
    names = [name for head in heads for name in (Maps if head == "maps" else Regions)._fields]
    image = torch.zeros(*_EXAMPLE_PX, 3, dtype=torch.uint8)
    model = _traced(network, lambda x: detector_outputs(network, x, names), image, "image", names, _DETECTOR_AXES)
    if int8:
        model = quantise_convolutions(model, detector_samples(), _DETECTOR_INT8_LAYERS)
    values = settings.changed({"network.heads": heads}).model_dump(mode="json")
    return model, card.model_copy(update={"settings": values, "alphabet": ""})


def _reader(network: ReaderNetwork, settings: NetworkSettings, int8: bool) -> onnx.ModelProto:
    """A front end for each direction of text, chosen by an `If`, and then the rest of the network."""
    if int8 and (settings.kind, settings.front_end) != ("scene", "conv"):
        raise InputError("--int8 is measured on rendered scenes, so it needs a scene reader with the conv front end")
    lines = torch.zeros(2, settings.height, _EXAMPLE_PX[1], settings.colours, dtype=torch.uint8)

    def front_end(vertical: bool) -> onnx.GraphProto:
        turned = vertical and settings.kind == "scene"  # handwriting is never vertical
        model = _traced(
            network, lambda x: [reader_features(network, x, turned)], lines, "lines", ["features"], _READER_AXES
        )
        if int8:
            samples = reader_samples(settings.height, vertical)
            model = quantise_products(quantise_convolutions(model, samples, _READER_INT8_LAYERS))
        prefix = "vertical/" if vertical else "horizontal/"
        return onnx.compose.add_prefix_graph(model.graph, prefix, rename_inputs=False)

    with torch.no_grad():
        features = reader_features(network, lines, False)
    model = _traced(
        network, lambda x: reader_outputs(network, x), features, "features", RECOGNISER_OUTPUTS, _READER_AXES
    )
    model = halve_lstms(quantise_products(model)) if int8 else model
    horizontal, vertical = front_end(False), front_end(True)
    _prepend_choice(model.graph, horizontal, vertical)
    return model


def _prepend_choice(graph: onnx.GraphProto, horizontal: onnx.GraphProto, vertical: onnx.GraphProto) -> None:
    """Feed `graph` from one of two front ends. The weights that they share are stored once."""
    stored: dict[str, np.ndarray] = {}
    branches = []
    for front_end in (horizontal, vertical):
        names, earlier = {}, dict(stored)
        for tensor in front_end.initializer:
            values = onnx.numpy_helper.to_array(tensor)
            if twin := next((name for name, other in earlier.items() if _same_weights(values, other)), None):
                names[tensor.name] = twin
            else:
                stored[tensor.name] = values
                graph.initializer.append(tensor)
        for node in front_end.node:
            node.input[:] = [names.get(name, name) for name in node.input]
        branches.append(helper.make_graph(front_end.node, front_end.output[0].name, [], front_end.output))
    choice = helper.make_node("If", ["vertical"], ["features"], else_branch=branches[0], then_branch=branches[1])
    graph.node.insert(0, choice)
    del graph.input[:]
    graph.input.extend([horizontal.input[0], helper.make_tensor_value_info("vertical", TensorProto.BOOL, [])])


def _same_weights(one: np.ndarray, other: np.ndarray) -> bool:
    """The directions' filters differ by a factor for each channel, so in 8 bits they are equal but for a few ties."""
    if one.dtype != np.int8 or one.ndim != 4 or (one.dtype, one.shape) != (other.dtype, other.shape):
        return False
    difference = np.abs(one.astype(int) - other)
    return difference.max() <= 1 and difference.mean() < _MAX_TIES


class _Function(nn.Module):
    """The exporter traces a module, and stores the weights that it finds in it."""

    def __init__(self, network: nn.Module, function: Callable[[Tensor], list[Tensor]]) -> None:
        super().__init__()
        self.network, self.function = network, function

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(x))


def _traced(
    network: nn.Module,
    function: Callable[[Tensor], list[Tensor]],
    example: Tensor,
    name: str,
    outputs: Sequence[str],
    axes: Mapping[str, Mapping[int, str]],
) -> onnx.ModelProto:
    file: Any = io.BytesIO()
    # The tracer warns of every check of a shape. The tests compare its graphs with torch at other sizes.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Function(network, function).eval(),
            (example,),
            file,
            input_names=[name],
            output_names=list(outputs),
            dynamic_axes={key: axes[key] for key in (name, *outputs)},
            opset_version=_OPSET,
            dynamo=False,  # the newer exporter fixes an LSTM's length
        )
    return onnx.load_from_string(file.getvalue())
