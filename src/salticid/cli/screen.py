"""`salticid screen`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from salticid.cli.options import Jobs, resumable


def screen(
    images: Annotated[
        Path,
        Argument(help="A folder with a subfolder for each class, or a CSV of path, label and optionally group."),
    ],
    out: Annotated[Path, Option(metavar="RUN", help="The run's folder: new, empty, or a run to resume or extend.")],
    video: Annotated[
        Path | None, Option(help="A clip, or a folder of clips, to learn filters from. Without it they stay random.")
    ] = None,
    frames: Annotated[
        int | None, Option(metavar="N", help="Frames of video that each model learns from.  [default: 15000]")
    ] = None,
    models: Annotated[int, Option(metavar="N", help="Models to screen. A larger number extends a run.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="Decides the models, their initial filters and the splits.")] = 0,
    space: Annotated[str, Option(metavar="paper", help="The space that models are drawn from.")] = "paper",
    search: Annotated[str, Option(metavar="random", help="How they are drawn.")] = "random",
    groups: Annotated[
        str | None,
        Option(metavar="REGEX", help="Files whose names give the same match stay on one side of every split."),
    ] = None,
    validate: Annotated[
        list[Path] | None, Option(metavar="SET", help="Further labelled images to score the finalists on. Repeatable.")
    ] = None,
    pretrained: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A Hugging Face image model to score beside the baselines. Repeatable."),
    ] = None,
    jobs: Jobs = None,
    cache: Annotated[
        Path | None, Option(help="A folder for decoded pictures, which runs may share.  [default: RUN/cache]")
    ] = None,
) -> None:
    """Screen models on labelled images, and validate the best five."""
    from salticid.cli.leaderboard import finish_screen
    from salticid.screen import run_screen

    with resumable():
        results = run_screen(
            images,
            out,
            video=video,
            frames=frames,
            models=models,
            seed=seed,
            space=space,
            search=search,
            groups=groups,
            validate=validate or (),
            pretrained=pretrained or (),
            jobs=jobs,
            cache=cache,
        )
    finish_screen(results)
