"""Banks of filters: drawing them at random, and checking those that users give."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from salticid.errors import DataError
from salticid.kernels.buffers import Floats
from salticid.spec import Spec


def standardize(bank: np.ndarray) -> np.ndarray:
    """Make each filter along the first axis zero-mean and unit-length, in place."""
    axes = tuple(range(1, bank.ndim))
    bank -= bank.mean(axis=axes, keepdims=True)
    bank /= np.sqrt(np.square(bank).sum(axis=axes, keepdims=True))
    return bank


def random_filters(spec: Spec, rng: np.random.Generator) -> list[Floats]:
    return [standardize(rng.random(shape, np.float32)) for shape in spec.bank_shapes]


def checked_filters(spec: Spec, filters: Sequence[ArrayLike]) -> list[Floats]:
    """The banks as contiguous float32, or a `DataError` if they do not fit the spec."""
    if len(filters) != len(spec.layers):
        raise DataError(f"the model has {len(spec.layers)} layers, but there are filters for {len(filters)}")
    banks = [np.ascontiguousarray(bank, np.float32) for bank in filters]
    for number, (bank, shape) in enumerate(zip(banks, spec.bank_shapes, strict=True), start=1):
        if bank.shape != shape:
            raise DataError(f"layer {number}'s filters must be (count, size, size, depth) = {shape}, not {bank.shape}")
        if not np.isfinite(bank).all():
            raise DataError(f"layer {number}'s filters hold NaN or infinity")
    return banks
