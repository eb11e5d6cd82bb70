"""An experiment's folder, which the same call resumes and nothing else may use."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from salticid.atomic import write_whole
from salticid.screen.folder import claim_folder
from salticid.screen.provenance import changes, refuse_differences

_SETTINGS = "experiment.json"


@contextmanager
def claim(folder: Path, settings: Mapping[str, Any]) -> Iterator[None]:
    """Hold a folder that is new, or was begun with the same settings."""
    with claim_folder(folder, _SETTINGS):
        if (folder / _SETTINGS).exists():
            refuse_differences(folder, changes(json.loads((folder / _SETTINGS).read_bytes()), settings))
        else:
            with write_whole(folder / _SETTINGS) as file:
                file.write(json.dumps(settings).encode())
        yield


def rendered(render: Callable[..., Path], out: Path, classes: Sequence[str], options: Mapping[str, Any]) -> Path:
    """Stimuli in `out`. A renderer's folder appears only once it is whole, so one that exists is kept."""
    return out if out.exists() else render(classes, out, **options)


def save_figure(figure: Figure, path: Path) -> Path:
    with write_whole(path) as file:
        figure.savefig(file, format="png", dpi=110)
    return path
