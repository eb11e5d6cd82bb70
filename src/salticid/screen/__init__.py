"""Screening: draw many models, score each, and validate the best on images that no selection saw."""

from salticid.screen.records import Trial
from salticid.screen.results import Results, Validation, read_results
from salticid.screen.space import SPACES, Space

__all__ = ["SPACES", "Results", "Space", "Trial", "Validation", "read_results"]
