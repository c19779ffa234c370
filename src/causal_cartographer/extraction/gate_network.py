"""The gate's network: all-MiniLM-L6-v2, tuned to find causal claims, with four small heads.

The weights file holds only how far tuning moved the encoder, so it is small, and the encoder is
the same download as the embeddings'. `training/train_gate.py` writes it.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from causal_cartographer.errors import ModelUnavailableError
from causal_cartographer.extraction.windows import Tokens
from causal_cartographer.models.encoder import Encoder, Floats, network_file

WEIGHTS_FILE = Path(__file__).with_name("gate_weights.npz")
MARKS = "+-=!0?"  # up, down, flat, present, absent, not said
FARTHEST = 24  # words; pairs further apart than this are all equally far


@dataclass(frozen=True, slots=True)
class Scores:
    """Log-odds for one window. All but `causal` have a row for each word."""

    causal: float
    boundary: Floats  # outside a phrase, starts one, continues one
    mark: Floats
    expected: Floats
    pair: Floats  # [i, j]: word i is in a cause, and word j in its effect


class GateNetwork:
    def __init__(self, weights: Path = WEIGHTS_FILE) -> None:
        import numpy as np

        with np.load(weights) as file:
            self._heads = {
                name.removeprefix("head."): file[name].astype(np.float32)
                for name in file
                if name.startswith("head.")
            }
            moves = {
                name.removeprefix("moves."): file[name] * file[name.replace("moves.", "step.")]
                for name in file
                if name.startswith("moves.")
            }
        self._encoder = Encoder(_tuned_network(moves))

    def score(self, tokens: Tokens) -> Scores:
        states = self._encoder.states([tokens.ids], [tokens.segments])[0]
        words = states[tokens.firsts]
        marks = self._head("mark", words)
        causal = float(self._head("sentence", states[0])[0])
        boundary = self._head("boundary", words)
        return Scores(causal, boundary, marks[:, :-1], marks[:, -1], self._pairs(words))

    def _pairs(self, words: Floats) -> Floats:
        import numpy as np

        cause, effect, forward, backward = np.split(self._head("ends", words), 4, axis=-1)
        place = np.arange(len(words))
        gap = place[None] - place[:, None]
        # The words between a pair say which way it points, so they are summed for each order.
        ahead, behind = forward.cumsum(0), backward.cumsum(0)
        between = np.where(gap[..., None] > 0, ahead - ahead[:, None], behind[:, None] - behind)
        between /= np.sqrt(np.maximum(np.abs(gap), 1), dtype=np.float32)[..., None]
        distance = self._heads["distance.weight"][gap.clip(-FARTHEST, FARTHEST) + FARTHEST]
        hidden = np.maximum(cause[:, None] + effect + between + distance, 0)
        return self._head("pair", hidden)[..., 0]

    def _head(self, name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self._heads[f"{name}.weight"].T + self._heads[f"{name}.bias"]
        return outputs


@cache
def shipped_network() -> GateNetwork:
    """One for the process: building it takes longer than all else in adding a document."""
    return GateNetwork()


def _tuned_network(moves: dict[str, Floats]) -> bytes:
    import onnx
    from onnx.numpy_helper import from_array, to_array

    network = onnx.load(network_file())
    # The export leaves matrices unnamed and transposed; the node that uses each names its layer.
    matrices = {
        node.input[1]: node.name.strip("/").replace("/", ".").replace("MatMul", "weight")
        for node in network.graph.node
        if node.op_type == "MatMul"
    }
    for tensor in network.graph.initializer:
        if (move := moves.pop(matrices.get(tensor.name, tensor.name), None)) is not None:
            tensor.CopyFrom(from_array(to_array(tensor) + move.T, tensor.name))
    if moves:
        raise ModelUnavailableError(
            f"{network_file()} is not the encoder that the gate was trained on. Delete it, and "
            "it will be fetched again; if this comes back, upgrade causal-cartographer."
        )
    return bytes(network.SerializeToString())
