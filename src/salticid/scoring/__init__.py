"""How well features support recognition: splits, kernels, a linear SVM, and intervals."""

from salticid.scoring.evaluation import UNTESTED, Estimate, Evaluation
from salticid.scoring.kernel import Features, blend, image_kernel, linear_kernel
from salticid.scoring.splits import Split, paper_splits, set_aside, validation_splits
from salticid.scoring.task import Task

__all__ = [
    "UNTESTED",
    "Estimate",
    "Evaluation",
    "Features",
    "Split",
    "Task",
    "blend",
    "image_kernel",
    "linear_kernel",
    "paper_splits",
    "set_aside",
    "validation_splits",
]
