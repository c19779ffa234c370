"""all-MiniLM-L6-v2, the small text encoder behind embeddings and the sentence gate."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


REPOSITORY = "Xenova/all-MiniLM-L6-v2"
START, SEPARATOR, UNKNOWN = 101, 102, 100
MOST_TOKENS = 256

Floats: TypeAlias = "NDArray[np.float32]"


def network_file() -> Path:
    from causal_cartographer.models.weights import hub_file

    return hub_file(REPOSITORY, "onnx/model.onnx", 91_000_000)


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    from causal_cartographer.models.weights import hub_file

    return Tokenizer.from_file(str(hub_file(REPOSITORY, "tokenizer.json", 1_000_000))).compile()


def token_ids(text: str) -> list[int]:
    options = {"add_special_tokens": False, "encode_special_tokens": True}
    return list(_tokenizer().encode(text, padding=None, truncation=None, **options).ids)


class Encoder:
    """Runs the network from its file, or from the bytes of an adapted copy."""

    def __init__(self, network: Path | bytes) -> None:
        import onnxruntime

        from causal_cartographer.models.weights import thread_limit

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_limit() or 0
        options.log_severity_level = 3
        # Idle threads that spin would take the cores from the language model.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        source = str(network) if isinstance(network, Path) else network
        self._session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])

    def states(self, ids: list[list[int]], segments: list[list[int]] | None = None) -> Floats:
        """A vector for each token. The sequences must be of one length, so none is padded."""
        import numpy as np

        tokens = np.array(ids, np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.array(segments, np.int64) if segments else np.zeros_like(tokens),
        }
        states: Floats = self._session.run(None, inputs)[0]
        return states
