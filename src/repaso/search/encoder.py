"""A small transformer in ONNX form, from a folder or from Hugging Face. This needs the `semantic` extra."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from repaso.errors import RepasoError
from repaso.places import expanded

Floats = NDArray[np.float32]

# The first of these that a model has. The quantised one is a quarter of the size, and quicker.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
TOKENS = 256
THREADS = 4


class ModelMissing(RepasoError):
    pass


class Encoder:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = max(1, min(THREADS, (os.cpu_count() or 1) // 2))
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()

    def embed(self, text: str) -> Floats:
        """Of length one, so that a dot product is a cosine."""
        vector = self._run(text).mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)

    def judge(self, query: str, text: str) -> float:
        """For a reranker: how well the text answers."""
        return float(self._run([query, text]).item())

    def _run(self, text: str | list[str]) -> Floats:
        # One at a time: on a CPU a batch is no quicker, and a quantised model's result would depend on the batch.
        tokens = self._tokenizer.encode(text, padding=None, truncation=Truncation(TOKENS))
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        inputs = {each.name: np.array([given[each.name]], np.int64) for each in self._session.get_inputs()}
        return np.asarray(self._session.run(None, inputs)[0][0], np.float32)
