"""`salticid reproduce`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from salticid.cli.options import Jobs, resumable

if TYPE_CHECKING:
    from salticid.experiments.findings import Findings

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Set a published result beside ours, with its figure.")

Folder = Annotated[Path, Option(metavar="FOLDER", help="New, empty, or the experiment to resume or extend.")]
Frames = Annotated[int, Option(metavar="N", help="Frames of video that each model learns from.")]


@app.command()
def pinto2009(
    out: Folder = Path("salticid-pinto2009"),
    models: Annotated[int, Option(metavar="N", help="Models that learn, shared among three videos.")] = 7500,
    random_models: Annotated[int, Option(metavar="N", help="Models whose filters stay random.")] = 1000,
    frames: Frames = 15_000,
    jobs: Jobs = None,
) -> None:
    """The paper's whole experiment, on rendered stimuli. At full size it takes about 160 core-hours."""
    from salticid.experiments.pinto2009 import reproduce_pinto2009

    with resumable():
        _print(reproduce_pinto2009(out, models=models, random_models=random_models, frames=frames, jobs=jobs))


@app.command()
def learning(
    images: Annotated[list[Path], Argument(help="Sets of labelled images: class folders, or CSVs.")],
    video: Annotated[Path, Option(help="A clip, or a folder of clips, to learn from.")],
    out: Folder = Path("salticid-learning"),
    models: Annotated[int, Option(metavar="N", help="Models to measure, each at three rates.")] = 24,
    frames: Frames = 15_000,
    jobs: Jobs = None,
) -> None:
    """Whether the paper's learning rule helps, by layer and by rate."""
    from salticid.experiments.learning import reproduce_learning

    with resumable():
        _print(reproduce_learning(images, video, out, models=models, frames=frames, jobs=jobs))


def _print(findings: "Findings") -> None:
    """Plain aligned text, which stays whole in a narrow terminal or a log."""
    widths = [max(map(len, column)) for column in zip(*findings.table, strict=True)]
    for row in findings.table:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print("", *findings.remarks, f"The figure is {findings.figure}", sep="\n")
