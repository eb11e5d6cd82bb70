"""`salticid extract`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def extract(
    model: Annotated[Path, Argument(help="A model file, such as RUN/best.safetensors.")],
    images: Annotated[Path, Argument(help="An image, a folder of images at any depth, or a CSV with a path column.")],
    out: Annotated[Path, Option(metavar="FILE.npz", help="Where to write the arrays `features` and `paths`.")],
) -> None:
    """Compute a model's features for images."""
    from salticid.hierarchy import load
    from salticid.progress import note
    from salticid.screen import extract_features

    count, width = extract_features(load(model), images, out)
    note(f"Wrote {count:,} x {width:,} features to {out}")
