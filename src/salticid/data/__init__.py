"""Reading images, labels and video."""

from salticid.data.folders import list_clips, list_images
from salticid.data.image import read_image

__all__ = ["list_clips", "list_images", "read_image"]
