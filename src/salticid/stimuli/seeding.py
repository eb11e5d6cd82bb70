"""Independent random streams, named by what they are for."""

import hashlib
import json

import numpy as np


def stream(*key: str | int) -> np.random.Generator:
    """The generator that belongs to `key`, in every process and on every machine."""
    digest = hashlib.sha256(json.dumps(list(map(str, key))).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
