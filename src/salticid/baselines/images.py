"""Images as every baseline takes them, and the baseline that does nothing more."""

import numpy as np

from salticid.errors import DataError


def as_float(images: np.ndarray, *, smallest_side: int = 1) -> np.ndarray:
    """(n, height, width) float32 images. Integers are divided by their type's maximum; floats are taken as given."""
    images = np.asarray(images)
    if images.ndim != 3 or images.dtype.kind not in "uif":
        raise DataError(f"images must be numbers of shape (n, height, width), not {images.dtype} of {images.shape}")
    if min(images.shape[1:]) < smallest_side:
        height, width = images.shape[1:]
        raise DataError(f"images of {height}x{width} are too small; this baseline needs {smallest_side} pixels a side")
    if images.dtype.kind != "f":
        return images.astype(np.float32) / np.float32(np.iinfo(images.dtype).max)
    if not (finite := np.isfinite(images).all(axis=(1, 2))).all():
        raise DataError(f"image {finite.argmin()} holds NaN or infinity")
    return images.astype(np.float32, copy=False)


def pixels(images: np.ndarray) -> np.ndarray:
    """(n, height, width) images -> (n, height x width) grey values."""
    count, height, width = (images := as_float(images)).shape
    return images.reshape(count, height * width)
