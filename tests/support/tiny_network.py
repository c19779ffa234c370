"""A made-up network with SmolLM3's layout and random weights, small enough to load in any test.

Its tokens are single bytes. What it writes means nothing, but the engine treats it as any other.
"""

import json
import struct

import numpy as np

from causal_cartographer.models.convert import convert_smollm3

WIDTH, HEADS, KV_HEADS = 64, 2, 1
SPECIAL = ["<|im_start|>", "<|im_end|>"]
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def _byte_tokens():
    """GPT-2's spelling: a printable byte is itself, and the others count up from U+0100."""
    printable = {*range(33, 127), *range(161, 173), *range(174, 256)}
    stand_ins = iter(range(256, 512))
    return [chr(byte if byte in printable else next(stand_ins)) for byte in range(256)]


def tensors(seed=0):
    """Float32 values that bfloat16 holds exactly, by their names in the published files."""
    layer = "model.layers.0"
    shapes = {
        "model.embed_tokens.weight": (259, WIDTH),
        "model.norm.weight": (WIDTH,),
        f"{layer}.input_layernorm.weight": (WIDTH,),
        f"{layer}.post_attention_layernorm.weight": (WIDTH,),
        **{f"{layer}.self_attn.{name}_proj.weight": (WIDTH, WIDTH) for name in "qo"},
        **{f"{layer}.self_attn.{name}_proj.weight": (WIDTH // HEADS, WIDTH) for name in "kv"},
        **{f"{layer}.mlp.{name}_proj.weight": (WIDTH, WIDTH) for name in ("gate", "up", "down")},
    }
    random = np.random.default_rng(seed)
    return {name: random.integers(-64, 64, s).astype("f4") / 128 for name, s in shapes.items()}


def _safetensors(named):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in named:
        bits = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        offsets = [len(data), len(data) + len(bits)]
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": offsets}
        data += bits
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def published_files(seed=0):
    """The files of the model's repository, by name."""
    config = {
        "vocab_size": 259,
        "max_position_embeddings": 8192,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KV_HEADS,
        "rms_norm_eps": 1e-6,
        "rope_theta": 10000.0,
        "bos_token_id": 257,
        "eos_token_id": 258,
        "pad_token_id": 258,
    }
    vocabulary = {token: number for number, token in enumerate([*_byte_tokens(), "zz"])}
    added = [{"id": 257 + n, "content": text, "special": True} for n, text in enumerate(SPECIAL)]
    tokenizer = {"model": {"vocab": vocabulary, "merges": [["z", "z"]]}, "added_tokens": added}
    named = list(tensors(seed).items())
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "chat_template.jinja": TEMPLATE.encode(),
        "model-00001-of-00002.safetensors": _safetensors(named[:5]),
        "model-00002-of-00002.safetensors": _safetensors(named[5:]),
    }


def write_gguf(folder, seed=0, on_tensor=lambda done, total: None):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in published_files(seed).items():
        (folder / name).write_bytes(content)
    convert_smollm3(folder, folder / "tiny.gguf", on_tensor)
    return folder / "tiny.gguf"
