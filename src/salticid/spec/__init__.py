"""Frozen, validated descriptions of models."""

from salticid.spec.model import Spec
from salticid.spec.named import NAMED_SPECS, as_spec
from salticid.spec.steps import Activate, Filter, Input, Layer, Learn, Normalize, Pool, Shape

__all__ = [
    "NAMED_SPECS",
    "Activate",
    "Filter",
    "Input",
    "Layer",
    "Learn",
    "Normalize",
    "Pool",
    "Shape",
    "Spec",
    "as_spec",
]
