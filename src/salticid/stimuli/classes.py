"""From the names and folders that a user gives to labelled classes of 3D objects."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from salticid.data.folders import list_files
from salticid.errors import DataError
from salticid.progress import note
from salticid.stimuli import objects
from salticid.stimuli.limits import LIMITS
from salticid.stimuli.mesh import Mesh
from salticid.stimuli.mesh_file import MESH_SUFFIXES, read_mesh

_BUILT_IN = re.compile(rf"({'|'.join(objects.KINDS)})(?:s|([0-9]{{1,15}}))?")


class Exemplar(NamedTuple):
    """One object. Its name has no hyphen, so a hyphen can end it in a file's name."""

    name: str
    source: Path | tuple[str, int]
    """A mesh file, or a built-in kind and number."""

    def mesh(self) -> Mesh:
        return read_mesh(self.source) if isinstance(self.source, Path) else objects.build(*self.source)


class ObjectClass(NamedTuple):
    label: str
    exemplars: list[Exemplar]


def find_classes(sources: Sequence[str | Path], exemplars: int, seed: int) -> list[ObjectClass]:
    """The classes that `sources` name. No two seeds share an exemplar of a built-in kind."""
    if isinstance(sources, str | Path):
        sources = [sources]
    if not sources:
        raise DataError("there are no classes to render")
    first = seed * LIMITS["exemplars"][-1]
    classes = [found for source in sources for found in _classes(source, range(first, first + exemplars))]
    _require_distinct((found.label for found in classes), "two classes are called")
    return classes


def _classes(source: str | Path, numbers: Sequence[int]) -> list[ObjectClass]:
    path = Path(source)
    if isinstance(source, str) and (match := _BUILT_IN.fullmatch(source)):
        if path.exists():
            note(f"{source} means the built-in objects. For the folder of that name, write ./{source}")
        kind, number = match.groups()
        chosen = [int(number)] if number else numbers
        return [ObjectClass(source, [Exemplar(f"{kind}{each}", (kind, each)) for each in chosen])]
    if not path.exists():
        kinds = ", ".join(f"{kind}s" for kind in objects.KINDS)
        raise DataError(f"{source}: no such file or folder, and not one of {kinds} or an exemplar such as face7")
    if not path.is_dir():
        return [_from_files(path.stem, [path])]
    files = list_files(path, MESH_SUFFIXES, "meshes")
    if any(file.parent == path for file in files):
        return [_from_files(path.resolve().name, files)]
    folders: dict[str, list[Path]] = {}
    for file in files:
        folders.setdefault(file.relative_to(path).parts[0], []).append(file)
    return [_from_files(label, members) for label, members in folders.items()]


def _from_files(label: str, files: list[Path]) -> ObjectClass:
    exemplars = [Exemplar(re.sub(r"\W", "_", file.stem), file) for file in files]
    _require_distinct((exemplar.name for exemplar in exemplars), f"two meshes of the class {label} are called")
    return ObjectClass(label, exemplars)


def _require_distinct(names: Iterable[str], complaint: str) -> None:
    # Names become files and folders, and many file systems ignore case.
    [(name, count)] = Counter(name.casefold() for name in names).most_common(1)
    if count > 1:
        raise DataError(f"{complaint} {name}")
