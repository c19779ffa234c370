"""all-MiniLM-L6-v2 in PyTorch. `transformers` would do, but it needs an older `tokenizers`."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

LAYERS, HEADS, WIDTH = 6, 12, 384


class MiniLM(nn.Module):
    """`tuned` holds the layers' weights under their published names; the embeddings are fixed."""

    def __init__(self) -> None:
        super().__init__()
        file = hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
        self.base = load_file(file)
        layers = {name: t for name, t in self.base.items() if name.startswith("encoder.")}
        self.tuned = {name: nn.Parameter(tensor.clone()) for name, tensor in layers.items()}
        self.registered = nn.ParameterList(self.tuned.values())

    def forward(self, ids: torch.Tensor, segments: torch.Tensor) -> torch.Tensor:
        states = (
            self.base["embeddings.word_embeddings.weight"][ids]
            + self.base["embeddings.position_embeddings.weight"][: ids.shape[1]]
            + self.base["embeddings.token_type_embeddings.weight"][segments]
        )
        states = self._drop(self._norm("embeddings", states))
        padding = (ids == 0)[:, None, None] * -1e4
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            query, key, value = (
                self._linear(f"{layer}.attention.self.{part}", states)
                .unflatten(-1, (HEADS, -1))
                .transpose(1, 2)
                for part in ("query", "key", "value")
            )
            with torch.autocast("cpu", enabled=False):  # far faster than 16 bits at this size
                match = query.float() @ key.float().mT / (WIDTH // HEADS) ** 0.5
                seen = (match + padding).softmax(-1) @ value.float()
            states = self._add(f"{layer}.attention.output", seen.transpose(1, 2).flatten(2), states)
            wide = functional.gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._add(f"{layer}.output", wide, states)
        return states

    def _weights(self, name: str) -> list[torch.Tensor]:
        source = self.tuned if f"{name}.bias" in self.tuned else self.base
        return [source[f"{name}.weight"], source[f"{name}.bias"]]

    def _linear(self, name: str, inputs: torch.Tensor) -> torch.Tensor:
        return functional.linear(inputs, *self._weights(name))

    def _norm(self, name: str, inputs: torch.Tensor) -> torch.Tensor:
        return functional.layer_norm(inputs, [WIDTH], *self._weights(f"{name}.LayerNorm"), 1e-12)

    def _add(self, name: str, inputs: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
        return self._norm(name, self._drop(self._linear(f"{name}.dense", inputs)) + states)

    def _drop(self, inputs: torch.Tensor) -> torch.Tensor:
        return functional.dropout(inputs, 0.1, self.training)
