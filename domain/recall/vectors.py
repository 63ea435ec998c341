"""Embeddings as they are stored: one signed byte a dimension, scaled to use its range."""

from array import array
from collections.abc import Sequence


def packed(vector: Sequence[float]) -> bytes:
    scale = 127 / (max(map(abs, vector)) or 1)
    return array("b", [round(value * scale) for value in vector]).tobytes()


def cosines(vector: Sequence[float], stored: Sequence[bytes]) -> list[float]:
    import numpy as np

    rows = np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), len(vector)).astype(np.float32)
    query = np.asarray(vector, np.float32)
    lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(query)
    # einsum, since a matrix product would start a pool of threads in the bot's process.
    found: list[float] = (np.einsum("ij,j->i", rows, query) / np.maximum(lengths, 1e-9)).tolist()
    return found
