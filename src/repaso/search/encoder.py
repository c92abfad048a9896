"""A small transformer in ONNX form. This needs the `semantic` extra."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

TOKENS = 256
# Far more than that many tokens, and far less than a pasted log.
CHARACTERS = 4_000
THREADS = 4


class Encoder:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = max(1, min(THREADS, (os.cpu_count() or 1) // 2))
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        # A reranker gives one number for a pair of texts, and an embedder a vector for each token.
        self.reranks = bool(self._run("").size == 1)

    def embed(self, text: str) -> bytes:
        """One signed byte for each dimension."""
        vector = self._run(text[:CHARACTERS]).mean(axis=0)
        return bytes(np.round(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes())

    def judge(self, query: str, text: str) -> float:
        """How well the text answers the query."""
        return float(self._run([query[:CHARACTERS], text[:CHARACTERS]]).item())

    def _run(self, text: str | list[str]) -> Any:
        # One at a time: in a batch, a quantised model's result for a text would depend on the others.
        tokens = self._tokenizer.encode(text, padding=None, truncation=Truncation(TOKENS))
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        inputs = {each.name: np.array([given[each.name]], np.int64) for each in self._session.get_inputs()}
        return self._session.run(None, inputs)[0][0]


def cosines(vector: bytes, others: list[bytes]) -> list[float]:
    rows = np.frombuffer(b"".join([vector, *others]), np.int8).reshape(-1, len(vector)).astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return list((rows[1:] @ rows[0] / lengths[1:] / lengths[0]).tolist())
