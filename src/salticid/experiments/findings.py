"""What an experiment has to say at its end."""

from pathlib import Path
from typing import NamedTuple

from salticid.report.wording import points, points_interval
from salticid.scoring import Estimate


class Findings(NamedTuple):
    """A table, as its heading and then its rows; some sentences about it; and a figure's file."""

    table: list[list[str]]
    remarks: list[str]
    figure: Path


def difference_cell(difference: Estimate) -> str:
    return f"{points(difference.value)} ({points_interval(difference)})"
