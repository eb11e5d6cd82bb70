"""`salticid demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from salticid.cli.options import Jobs, resumable


def demo(
    out: Annotated[Path, Option(metavar="RUN", help="The run's folder.")] = Path("salticid-demo"),
    models: Annotated[int, Option(metavar="N", help="Models to screen.")] = 24,
    jobs: Jobs = None,
) -> None:
    """Render stimuli, learn, screen, validate and write a report, in about two minutes."""
    from salticid.cli.leaderboard import finish_screen
    from salticid.experiments.demo import run_demo

    with resumable():
        results = run_demo(out, models, jobs)
    finish_screen(results)
