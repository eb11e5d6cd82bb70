"""Pictures as data URIs, so that the page is one file."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from matplotlib.image import imsave


def figure_uri(figure: Figure) -> str:
    """SVG stays sharp in print, and can be saved from the page and edited for a paper."""
    figure.savefig(buffer := BytesIO(), format="svg", dpi=200, metadata={"Date": None})
    return _uri("image/svg+xml", buffer)


def image_uri(image: np.ndarray) -> str:
    """A (height, width) uint8 picture."""
    imsave(buffer := BytesIO(), image, vmin=0, vmax=255, cmap="gray", format="jpeg", pil_kwargs={"quality": 90})
    return _uri("image/jpeg", buffer)


def _uri(media_type: str, buffer: BytesIO) -> str:
    return f"data:{media_type};base64,{b64encode(buffer.getvalue()).decode()}"
