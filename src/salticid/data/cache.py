"""Decoded pictures, written once under the digest of their content and mapped by every process that reads them."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
from filelock import FileLock

from salticid.atomic import write_whole
from salticid.data.image import Size
from salticid.errors import DataError


@dataclass(frozen=True)
class Stack:
    """A file of pictures of one size. It is small to send to a worker, which the pictures are not."""

    path: Path
    dtype: str
    size: Size

    @classmethod
    def named_for(cls, content: object, cache: Path, dtype: str, size: Size) -> "Stack":
        return cls(cache.absolute() / f"{digest([content, size, version('salticid')])}.{dtype}", dtype, size)

    def fill(self, pictures: Callable[[], Iterable[np.ndarray]]) -> None:
        """Write the pictures, unless this or another screen has already."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_name(f".{self.path.name}.lock")):
            if not self.path.exists():
                with write_whole(self.path) as file:
                    file.writelines(picture.tobytes() for picture in pictures())

    def select(self, rows: np.ndarray) -> "Stack":
        """A stack of some rows, for readers that would otherwise gather them again and again."""
        selection = Stack.named_for([self.path.name, rows.tolist()], self.path.parent, self.dtype, self.size)
        selection.fill(lambda: map(self.open().__getitem__, rows))
        return selection

    def open(self) -> np.ndarray:
        """The read-only (n, height, width) array."""
        return np.asarray(np.memmap(self.path, self.dtype, "r")).reshape(-1, *self.size)


def digest(value: object) -> str:
    """A fingerprint of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def file_digests(paths: Sequence[Path]) -> list[str]:
    """A fingerprint of each file's bytes. One `DataError` names every file that cannot be opened."""
    digests, faults = [], []
    for path in paths:
        try:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest()[:32])
        except OSError as error:
            faults.append(f"{path}: {error.strerror}")
    refuse_unreadable(faults, len(paths))
    return digests


def refuse_unreadable(faults: Sequence[str], total: int) -> None:
    if faults:
        raise DataError("\n  ".join([f"{len(faults):,} of {total:,} files cannot be read:", *faults]))
