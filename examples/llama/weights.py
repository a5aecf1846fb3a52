"""Finds a model in the Hugging Face format, and reads its configuration and its weights."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub
import ml_dtypes
import numpy as np
import safetensors

STORED_DTYPES = {"F32": np.float32, "F16": np.float16, "BF16": ml_dtypes.bfloat16}


class ModelError(Exception):
    """The model is missing, damaged, or of a kind that this example does not run."""


@dataclass(frozen=True)
class Config:
    layers: int
    heads: int
    kv_heads: int
    head_size: int
    vocabulary: int
    max_positions: int
    eps: float
    rope_theta: float
    tied_embeddings: bool
    stop_tokens: tuple[int, ...]


class Weights(dict[str, np.ndarray]):
    def __missing__(self, name: str) -> np.ndarray:
        raise ModelError(f"the model's files lack {name}")


def find_model(name: str) -> Path:
    """A folder as it is, or else the model of that name, from the Hugging Face Hub or its local cache."""
    if Path(name).is_dir():
        return Path(name)
    try:
        read_config(Path(huggingface_hub.hf_hub_download(name, "config.json")).parent)  # refuse before the big files
        patterns = ["*.json", "*.jinja", "tokenizer.model", "model*.safetensors"]
        return Path(huggingface_hub.snapshot_download(name, allow_patterns=patterns))
    except ModelError:
        raise
    except Exception as error:  # which kinds depends on the hub's version and its HTTP client
        raise ModelError(f"{name} is not a folder, and could not be downloaded: {error}") from error


def read_config(folder: Path) -> Config:
    path = folder / "config.json"
    try:
        return _parse_config(json.loads(path.read_text()))
    except KeyError as error:
        raise ModelError(f"{path} lacks {error}") from error
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot read {path}: {error}") from error


def _parse_config(stored: dict[str, Any]) -> Config:
    rope = stored.get("rope_parameters") or stored.get("rope_scaling") or {}  # transformers 5, and 4
    for setting, value, supported in (
        ("model_type", stored.get("model_type"), "llama"),
        ("hidden_act", stored.get("hidden_act", "silu"), "silu"),
        ("attention_bias", stored.get("attention_bias", False), False),
        ("mlp_bias", stored.get("mlp_bias", False), False),
        ("rope scaling", rope.get("rope_type", rope.get("type", "default")), "default"),
        ("quantization_config", stored.get("quantization_config"), None),
    ):
        if value != supported:
            raise ModelError(f"the model's {setting} is {value!r}, and this example supports only {supported!r}")
    heads, stop = stored["num_attention_heads"], stored.get("eos_token_id")
    return Config(
        layers=stored["num_hidden_layers"],
        heads=heads,
        kv_heads=stored.get("num_key_value_heads") or heads,
        head_size=stored.get("head_dim") or stored["hidden_size"] // heads,
        vocabulary=stored["vocab_size"],
        max_positions=stored.get("max_position_embeddings", 2048),
        eps=stored.get("rms_norm_eps", 1e-6),
        rope_theta=rope.get("rope_theta", stored.get("rope_theta", 10000.0)),
        tied_embeddings=stored.get("tie_word_embeddings", False),
        stop_tokens=(stop,) if isinstance(stop, int) else tuple(stop or ()),
    )


def read_weights(folder: Path) -> Weights:
    """Every tensor, in float32."""
    paths = sorted(folder.glob("model*.safetensors"))
    if not paths:
        raise ModelError(f"{folder} has no model*.safetensors")
    weights = Weights()
    for path in paths:
        try:
            tensors = safetensors.deserialize(path.read_bytes())  # its numpy reader has no bfloat16
        except (OSError, safetensors.SafetensorError) as error:
            raise ModelError(f"cannot read {path}: {error}") from error
        for name, tensor in tensors:
            if tensor["dtype"] not in STORED_DTYPES:
                raise ModelError(f"{name} is stored as {tensor['dtype']}, not as one of {', '.join(STORED_DTYPES)}")
            stored = np.frombuffer(tensor["data"], STORED_DTYPES[tensor["dtype"]])
            weights[name] = stored.astype(np.float32).reshape(tensor["shape"])
    return weights
