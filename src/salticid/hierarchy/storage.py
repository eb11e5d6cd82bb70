"""Model files: safetensors, with one bank for each layer and one metadata entry of canonical JSON."""

import json
from collections.abc import Sequence
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from salticid.atomic import write_whole
from salticid.errors import DataError, SalticidError
from salticid.hierarchy.filters import checked_filters
from salticid.kernels.buffers import Floats
from salticid.spec import Spec, as_spec

FORMAT_VERSION = 1
_KEY = "salticid"


def write_model(path: Path, spec: Spec, filters: Sequence[Floats]) -> None:
    header = json.dumps({"format": FORMAT_VERSION, "spec": spec.to_dict()}, sort_keys=True, separators=(",", ":"))
    banks = dict(zip(_bank_names(spec), checked_filters(spec, filters), strict=True))
    with write_whole(path) as file:
        file.write(save(banks, {_KEY: header}))


def read_model(path: Path) -> tuple[Spec, list[Floats]]:
    if not path.is_file():
        raise DataError(f"{path}: no such model file")
    try:
        with safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {})[_KEY])
            if header["format"] != FORMAT_VERSION:
                raise DataError(f"its format is {header['format']!r}, and this salticid reads {FORMAT_VERSION}")
            spec = as_spec(header["spec"])
            return spec, checked_filters(spec, [file.get_tensor(name) for name in _bank_names(spec)])
    except (SalticidError, SafetensorError, OSError) as error:
        raise DataError(f"{path}: cannot be read as a model: {error}") from None
    except (KeyError, TypeError, ValueError):
        raise DataError(f"{path}: cannot be read as a model: it has no valid {_KEY!r} metadata") from None


def _bank_names(spec: Spec) -> list[str]:
    return [f"layer{number}.filters" for number in range(1, len(spec.layers) + 1)]
