"""Rendered images and video of 3D objects, with every latent value known."""

from salticid.stimuli.images import render_images
from salticid.stimuli.video import render_video

__all__ = ["render_images", "render_video"]
