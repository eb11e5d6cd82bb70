"""`salticid render`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option


def render(
    classes: Annotated[
        list[str],
        Argument(
            help="Any of cars, planes, boats, animals and faces; one exemplar, such as face7; an OBJ, GLB or PLY file; "
            "a folder of meshes; or a folder of such folders."
        ),
    ],
    out: Annotated[Path, Option(metavar="FOLDER", help="A new or empty folder.")],
    count: Annotated[int | None, Option(metavar="N", help="Images of each class.  [default: 150]")] = None,
    frames: Annotated[int | None, Option(metavar="N", help="Render this many frames of video, not images.")] = None,
    style: Annotated[
        str | None,
        Option(
            metavar="tumbling|drama", help="For video: one object a clip, or scenes with cuts.  [default: tumbling]"
        ),
    ] = None,
    variation: Annotated[
        str, Option(metavar="none|low|medium|high", help="How widely position, scale, rotation and light vary.")
    ] = "high",
    size: Annotated[int, Option(metavar="PIXELS", help="The side of each picture.")] = 200,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives new views, backgrounds and exemplars.")] = 0,
    exemplars: Annotated[int, Option(metavar="N", help="Different objects in each built-in class.")] = 50,
    backgrounds: Annotated[
        Path | None, Option(help="A photo or a folder of photos.  [default: generated scenery]")
    ] = None,
) -> None:
    """Render 3D objects over natural backgrounds, as images or video."""
    if frames is not None and count is not None:
        raise BadParameter("give --count for images or --frames for video, not both")
    if frames is None and style is not None:
        raise BadParameter("--style is for video, so it needs --frames")

    from salticid.progress import note
    from salticid.stimuli import render_images, render_video

    optional = {"count": count, "frames": frames, "style": style}
    given: dict[str, Any] = {name: value for name, value in optional.items() if value is not None}
    write = render_images if frames is None else render_video
    write(
        classes, out, variation=variation, size=size, seed=seed, exemplars=exemplars, backgrounds=backgrounds, **given
    )
    note(f"Wrote {'images' if frames is None else 'clips'} and their latent values to {out}")
