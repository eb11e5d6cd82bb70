"""The layout of a run's folder, and the claim that lets one screen at a time write there."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from salticid.data.folders import is_hidden
from salticid.errors import RunError
from salticid.progress import some


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def store(self) -> Path:
        return self.path / "run.sqlite"

    @property
    def best(self) -> Path:
        return self.path / "best.safetensors"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    @property
    def finalists(self) -> Path:
        return self.path / "finalists"

    def model(self, index: int) -> Path:
        return self.finalists / f"{index}.safetensors"

    def thumbnails(self, fingerprint: str) -> Path:
        return self.path / "thumbnails" / f"{fingerprint}.npy"

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Make the folder if need be, and hold its lock. The system frees the lock however the process ends."""
        if self.path.exists() and not self.path.is_dir():
            raise RunError(f"{self.path} is a file; a run needs a new or empty folder")
        self.path.mkdir(parents=True, exist_ok=True)
        others = sorted(entry.name for entry in self.path.iterdir() if not is_hidden(entry))
        if others and self.store.name not in others:
            raise RunError(f"{self.path} is not a run, and holds {some(others)}; a run needs a new or empty folder")
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise RunError(f"another screen is running in {self.path}") from None
        with lock:
            yield
