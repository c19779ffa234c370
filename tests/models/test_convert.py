import gguf
import numpy as np
import pytest

from support import tiny_network


@pytest.fixture(scope="module")
def converted(tiny_gguf):
    return {tensor.name: tensor for tensor in gguf.GGUFReader(tiny_gguf).tensors}


def values(tensor):
    return gguf.dequantize(tensor.data, tensor.tensor_type)


@pytest.mark.parametrize(
    ("name", "original", "kind", "tolerance"),
    [
        ("output_norm", "norm", "F32", 0),
        ("token_embd", "embed_tokens", "Q8_0", 0.003),
        ("blk.0.ffn_down", "layers.0.mlp.down_proj", "Q4_0", 0.07),
        ("blk.0.attn_v", "layers.0.self_attn.v_proj", "Q4_0", 0.07),
    ],
)
def test_weights_survive_within_their_precision(converted, name, original, kind, tolerance):
    tensor = converted[f"{name}.weight"]
    assert tensor.tensor_type.name == kind
    wanted = tiny_network.tensors()[f"model.{original}.weight"]
    np.testing.assert_allclose(values(tensor), wanted, rtol=0, atol=tolerance)


@pytest.mark.parametrize("part", "qk")
def test_the_halves_of_each_head_become_neighbours(converted, part):
    original = tiny_network.tensors()[f"model.layers.0.self_attn.{part}_proj.weight"]
    heads = range(0, len(original), 32)
    order = [head + row + half for head in heads for row in range(16) for half in (0, 16)]
    found = values(converted[f"blk.0.attn_{part}.weight"])
    np.testing.assert_allclose(found, original[order], rtol=0, atol=0.07)


def test_the_tokenizer_is_carried_over_and_progress_is_reported(tmp_path):
    steps = []
    fields = gguf.GGUFReader(
        tiny_network.write_gguf(tmp_path, 0, lambda *s: steps.append(s))
    ).fields
    assert steps == [(done, 11) for done in range(1, 12)]
    assert fields["tokenizer.ggml.tokens"].contents()[-2:] == tiny_network.SPECIAL
    assert fields["tokenizer.ggml.token_type"].contents()[-1] == gguf.TokenType.CONTROL
    assert fields["tokenizer.ggml.add_bos_token"].contents() is False
