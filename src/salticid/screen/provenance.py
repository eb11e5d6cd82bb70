"""What a run was made from, and the check that it is resumed with the same."""

import platform
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from salticid.data import Catalogue, Footage
from salticid.errors import RunError
from salticid.progress import note, some
from salticid.screen.records import Settings

_PACKAGES = ("salticid", "numpy", "scipy", "numba", "scikit-learn", "pillow", "av")


def provenance(settings: Settings, catalogue: Catalogue, footage: Footage | None) -> dict[str, Any]:
    """The facts that are known before anything is decoded. Files are listed as (digest, label, name)."""
    clips = zip(footage.digests, footage.paths, strict=True) if footage else ()
    return {
        "settings": asdict(settings),
        "image_files": [(entry.digest, entry.label, entry.name) for entry in catalogue.entries],
        "clip_files": [(digest, "", path.name) for digest, path in clips],
        "group_numbers": catalogue.group_numbers,
        "versions": {package: version(package) for package in _PACKAGES} | {"python": platform.python_version()},
    }


def check_unchanged(run: Path, before: dict[str, Any], now: dict[str, Any]) -> None:
    """Refuse other data or settings, naming every difference. Other versions get a note."""
    differences = changes(before["settings"], now["settings"])
    differences += _file_changes("clips", before["clip_files"], now["clip_files"])
    image_changes = _file_changes("images", before["image_files"], now["image_files"])
    if not image_changes and before["group_numbers"] != now["group_numbers"]:
        were, are = (len(set(facts["group_numbers"])) for facts in (before, now))
        image_changes = [f"the images were in {were:,} groups and are now in {are:,} other groups"]
    refuse_differences(run, differences + image_changes)
    if upgrades := changes(before["versions"], now["versions"]):
        note(f"Later trials may differ from those of one unbroken run: {'; '.join(upgrades)}")


def refuse_differences(folder: Path, differences: list[str]) -> None:
    if differences:
        heading = f"{folder} was begun with other data or settings. Repeat those, or choose a new folder:"
        raise RunError("\n  ".join([heading, *differences]))


def changes(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    def shown(value: object) -> object:
        return "not set" if value is None else value

    return [
        f"{key} was {shown(was)} and is now {shown(now.get(key))}" for key, was in before.items() if was != now.get(key)
    ]


def _file_changes(kind: str, before: list[Any], now: list[Any]) -> list[str]:
    surpluses = {"gone": _surplus(before, now), "new": _surplus(now, before)}
    changed = surpluses["gone"] & surpluses["new"]
    groups = {"changed or relabelled": changed} | {how: names - changed for how, names in surpluses.items()}
    return [f"{kind} {how}: {some(sorted(names))}" for how, names in groups.items() if names]


def _surplus(files: list[Any], others: list[Any]) -> set[str]:
    """The names of `files` whose content and label have no counterpart among `others`."""
    extra = Counter(tuple(file[:2]) for file in files) - Counter(tuple(file[:2]) for file in others)
    return {name for digest, label, name in files if (digest, label) in extra}
