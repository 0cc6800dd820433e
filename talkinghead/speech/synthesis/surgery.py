"""Cuts a Piper (VITS) graph in two, so that we choose the timing and the noise in between.

The encoder gives each token a Gaussian and a duration; the decoder turns one draw a frame into
sound. Nodes are found by what they do, since their names differ from one export to the next.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_RANDOM = ("RandomNormalLike", "RandomNormal")


def split_model(source: Path, *, half_precision: bool) -> tuple[bytes, bytes]:
    """Return the serialized encoder and decoder, or raise ValueError for another kind of graph."""
    model = onnx.load(source, load_external_data=False)
    nodes = list(model.graph.node)
    (ceil,) = _of_kind(nodes, "Ceil")
    duration_noise, frame_noise = _of_kind(nodes, *_RANDOM)
    timed = _downstream(nodes, ceil.output[0])
    spread_mean, spread_log_std = _of_kind(timed, "MatMul")[:2]
    latent = _of_kind(_downstream(nodes, frame_noise.output[0]), "Add")[0].output[0]
    decoding = _downstream(nodes, latent)
    (mask,) = (_made_by(timed) - _made_by(decoding) - {latent}) & {
        name for node in decoding for name in node.input
    }
    encoder = _extract(
        model,
        inputs={
            "input": ("tokens", TensorProto.INT64, [1, "tokens"]),
            "input_lengths": ("count", TensorProto.INT64, [1]),
            "scales": ("settings", TensorProto.FLOAT, [3]),
            duration_noise.output[0]: ("noise", TensorProto.FLOAT, [1, 2, "tokens"]),
        },
        outputs=[spread_mean.input[1], spread_log_std.input[1], ceil.input[0]],
    )
    decoder = _extract(
        model,
        inputs={
            latent: ("latent", TensorProto.FLOAT, [1, "channels", "frames"]),
            mask: ("mask", TensorProto.FLOAT, [1, 1, "frames"]),
        },
        outputs=[model.graph.output[0].name],
    )
    if half_precision:
        _halve_convolutions(decoder.graph)
    return encoder.SerializeToString(), decoder.SerializeToString()


def _halve_convolutions(graph: onnx.GraphProto) -> None:
    """Convolve in 16 bits, but add in 32, which is both more exact and quicker."""
    last = _of_kind(graph.node, "Conv")[-1].output[0]  # It makes the samples themselves.
    nodes = []
    for node in graph.node:
        if node.op_type != "Conv" or node.output[0] == last:
            nodes.append(node)
            continue
        given, (result,) = list(node.input), node.output
        node.input[:] = [f"{result}.half{index}" for index in range(len(given))]
        node.output[:] = [f"{result}.half"]
        for name, half in zip(given, node.input, strict=True):
            nodes.append(helper.make_node("Cast", [name], [half], to=TensorProto.FLOAT16))
        nodes += [node, helper.make_node("Cast", node.output, [result], to=TensorProto.FLOAT)]
    graph.ClearField("node")
    graph.node.extend(nodes)


def _of_kind(nodes: Iterable[onnx.NodeProto], *kinds: str) -> list[onnx.NodeProto]:
    return [node for node in nodes if node.op_type in kinds]


def _made_by(nodes: Iterable[onnx.NodeProto]) -> set[str]:
    return {name for node in nodes for name in node.output}


def _downstream(nodes: Iterable[onnx.NodeProto], tensor: str) -> list[onnx.NodeProto]:
    """Return the nodes that depend on a tensor. ONNX keeps nodes in order of execution."""
    reached, found = {tensor}, []
    for node in nodes:
        if not reached.isdisjoint(node.input):
            reached.update(node.output)
            found.append(node)
    return found


def _extract(
    model: onnx.ModelProto,
    inputs: Mapping[str, tuple[str, int, list[int | str]]],
    outputs: list[str],
) -> onnx.ModelProto:
    """Return the part of a model between some tensors; `inputs` gives their new declarations."""
    needed, kept = set(outputs), []
    for node in reversed(model.graph.node):
        if any(name in needed and name not in inputs for name in node.output):
            needed.update(node.input)
            kept.append(node)
    feeds = [helper.make_node("Identity", [new], [old]) for old, (new, _, _) in inputs.items()]
    weights = list(model.graph.initializer)
    if any(given.name == "sid" for given in model.graph.input):
        weights.append(numpy_helper.from_array(np.zeros(1, np.int64), "sid"))  # The first speaker.
    graph = helper.make_graph(
        feeds + kept[::-1],
        model.graph.name,
        [helper.make_tensor_value_info(*declaration) for declaration in inputs.values()],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [tensor for tensor in weights if tensor.name in needed],
    )
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
