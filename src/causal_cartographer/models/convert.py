"""Convert SmolLM3's published weights to a 4-bit GGUF file, one tensor at a time."""

import json
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Quant = gguf.GGMLQuantizationType
_ROWS_AT_ONCE = 4096  # keeps the float32 copy of the embedding table out of memory


def convert_smollm3(source: Path, target: Path, on_tensor: Callable[[int, int], None]) -> None:
    """Write `target` from a folder of safetensors. `on_tensor` gets (done, total)."""
    config = json.loads((source / "config.json").read_text("utf-8"))
    writer = gguf.GGUFWriter(target, "smollm3")
    _describe_network(writer, config)
    _describe_tokenizer(writer, source, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    tensors = [
        (names.get_name(name, try_suffixes=(".weight",)) or name, bits)
        for shard in sorted(source.glob("*.safetensors"))
        for name, bits in _read_bfloat16(shard)
    ]
    for name, bits in tensors:
        quant = _quantisation(name, bits)
        shape = gguf.quant_shape_to_byte_shape(bits.shape, quant)
        writer.add_tensor_info(name, shape, np.dtype(np.uint8), int(np.prod(shape)), quant)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, (name, bits) in enumerate(tensors, 1):
        if name.endswith("attn_q.weight"):
            bits = _interleave_halves(bits, config["num_attention_heads"])
        elif name.endswith("attn_k.weight"):
            bits = _interleave_halves(bits, config["num_key_value_heads"])
        writer.write_tensor_data(_quantise(bits, _quantisation(name, bits)))
        on_tensor(done, len(tensors))
    writer.close()


def _read_bfloat16(shard: Path) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    # numpy has no bfloat16, so the raw bits are mapped and widened later.
    with shard.open("rb") as file:
        (header_size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(header_size))
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise ValueError(f"{name} is {entry['dtype']}, and only BF16 can be converted")
        offset = 8 + header_size + entry["data_offsets"][0]
        yield name, np.memmap(shard, np.uint16, "r", offset, tuple(entry["shape"]))


def _quantisation(name: str, bits: NDArray[np.uint16]) -> Quant:
    if bits.ndim == 1:
        return Quant.F32
    # The embedding table is also the output layer, where 4 bits would cost the most.
    return Quant.Q8_0 if name == "token_embd.weight" else Quant.Q4_0


def _quantise(bits: NDArray[np.uint16], quant: Quant) -> NDArray[np.uint8]:
    blocks = []
    for start in range(0, len(bits), _ROWS_AT_ONCE):
        floats = (bits[start : start + _ROWS_AT_ONCE].astype(np.uint32) << 16).view(np.float32)
        blocks.append(gguf.quantize(floats, quant).view(np.uint8))
    return np.concatenate(blocks)


def _interleave_halves(bits: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """Reorder rows: llama.cpp rotates neighbouring pairs, where transformers rotates halves."""
    rows, columns = bits.shape
    return bits.reshape(heads, 2, rows // heads // 2, columns).swapaxes(1, 2).reshape(rows, columns)


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_name("SmolLM3-3B")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _describe_tokenizer(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_text("utf-8"))
    tokens = {
        number: (text, gguf.TokenType.NORMAL)
        for text, number in tokenizer["model"]["vocab"].items()
    }
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    ordered = [tokens[number] for number in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list([text for text, _ in ordered])
    writer.add_token_types([kind for _, kind in ordered])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_pad_token_id(config["pad_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template((source / "chat_template.jinja").read_text("utf-8"))
