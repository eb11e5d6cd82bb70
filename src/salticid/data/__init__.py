"""Reading images, labels and video."""

from salticid.data.catalogue import Catalogue, find_images
from salticid.data.clip import read_frames
from salticid.data.folders import list_clips, list_images
from salticid.data.image import read_image
from salticid.data.images import ImageSet, load_images, read_images
from salticid.data.video import Footage, Video, find_video, load_video

__all__ = [
    "Catalogue",
    "Footage",
    "ImageSet",
    "Video",
    "find_images",
    "find_video",
    "list_clips",
    "list_images",
    "load_images",
    "load_video",
    "read_frames",
    "read_image",
    "read_images",
]
