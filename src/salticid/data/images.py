"""Decoding many images into one stack, with their labels and groups."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from salticid.data.cache import Stack, refuse_unreadable
from salticid.data.catalogue import Catalogue
from salticid.data.image import Size, read_image
from salticid.errors import DataError
from salticid.progress import note, some, track
from salticid.threads import in_order

# Each thread may hold a photograph of hundreds of megabytes.
_THREADS = 4


@dataclass(frozen=True, eq=False)
class ImageSet:
    """A catalogue's images, decoded. `labels` index `classes`, and exact duplicates share one of the `groups`."""

    catalogue: Catalogue
    stack: Stack
    classes: list[str]
    labels: np.ndarray
    groups: np.ndarray
    pixel_digests: np.ndarray


def load_images(catalogue: Catalogue, size: Size, cache: Path) -> ImageSet:
    """Decode a catalogue's images into `cache`, or find them there."""
    stack = Stack.named_for([entry.digest for entry in catalogue.entries], cache, "float32", size)
    stack.fill(lambda: read_images(catalogue.paths, size))
    classes, labels = np.unique([entry.label for entry in catalogue.entries], return_inverse=True)
    pixel_digests = np.array([hashlib.sha256(image.data).hexdigest() for image in stack.open()])

    _, firsts, pictures = np.unique(pixel_digests, return_index=True, return_inverse=True)
    originals = firsts[pictures]
    _note_duplicates(catalogue, labels, originals)
    groups = _joined(np.array(catalogue.group_numbers), originals)
    return ImageSet(catalogue, stack, classes.tolist(), labels, groups, pixel_digests)


def read_images(paths: Sequence[Path], size: Size) -> Iterator[np.ndarray]:
    """Each image in turn. After the last, one `DataError` names every file that could not be read."""

    def attempt(path: Path) -> np.ndarray | str:
        try:
            return read_image(path, size)
        except DataError as error:
            return str(error)

    faults = []
    with track("Reading images", len(paths)) as advance:
        for outcome in in_order(attempt, zip(paths), _THREADS):
            advance()
            if isinstance(outcome, str):
                faults.append(outcome)
            else:
                yield outcome
    refuse_unreadable(faults, len(paths))


def _joined(*leaders: np.ndarray) -> np.ndarray:
    """The groups that form when each image is linked to its leader in each of several groupings."""
    count = len(leaders[0])
    links = np.tile(np.arange(count), len(leaders)), np.concatenate(leaders)
    graph = coo_array((np.ones(len(links[0])), links), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def _note_duplicates(catalogue: Catalogue, labels: np.ndarray, originals: np.ndarray) -> None:
    def pairs(copies: np.ndarray) -> str:
        entries = catalogue.entries
        return some(f"{entries[copy].name} = {entries[originals[copy]].name}" for copy in np.flatnonzero(copies))

    if (copies := originals != np.arange(len(originals))).any():
        note(f"{catalogue.source}: identical images stay on one side of every split: {pairs(copies)}")
    if (conflicts := labels != labels[originals]).any():
        note(f"{catalogue.source}: identical images have different labels: {pairs(conflicts)}")
