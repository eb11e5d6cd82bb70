"""`salticid report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument


def report(run: Annotated[Path, Argument(help="A run's folder. The screen may still be running.")]) -> None:
    """Write RUN/report.html, one file with the verdict, figures and methods."""
    from salticid.report import write_report

    print(f"The report is {write_report(run)}")
