"""The paper's family of models: fit, transform, save and load."""

from salticid.hierarchy.compilation import warm_up
from salticid.hierarchy.estimator import Hierarchy, load

__all__ = ["Hierarchy", "load", "warm_up"]
