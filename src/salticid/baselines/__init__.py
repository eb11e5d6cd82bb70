"""The well-known features that a screened model has to beat.

Each baseline maps (n, height, width) images, float in [0, 1] or unsigned integers, to (n, features) float32. It treats
every image alone and runs on one core, so callers may split the images among workers.

A baseline is at full strength when it is scored on all of its features, not on a sample of 5,000, with each feature
standardized to zero mean and unit variance over the training images (a constant one stays zero). Standardizing gains
the V1-like model up to three points and leaves pixels and HOG about level.
"""

from collections.abc import Callable

import numpy as np

from salticid.baselines.gradients import hog
from salticid.baselines.hub import pretrained
from salticid.baselines.images import pixels
from salticid.baselines.v1 import v1like

__all__ = ["BASELINES", "hog", "pixels", "pretrained", "v1like"]

BASELINES: dict[str, Callable[[np.ndarray], np.ndarray]] = {"pixels": pixels, "hog": hog, "v1like": v1like}
