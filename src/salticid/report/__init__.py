"""A run's report: one HTML file that needs nothing else. `salticid.report.figures` has its figures."""

from salticid.report.effects import Effect, parameter_effects
from salticid.report.methods import methods_paragraph
from salticid.report.page import render, write_report

__all__ = ["Effect", "methods_paragraph", "parameter_effects", "render", "write_report"]
