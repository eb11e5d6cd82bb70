"""Published models by name, and the one door through which any description becomes a `Spec`."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from salticid.errors import SpecError
from salticid.spec.model import Spec
from salticid.spec.steps import Activate, Filter, Input, Layer, Normalize, Pool

NAMED_SPECS = {
    # The best three-layer model of Pinto and Cox 2011, "Beyond simple features".
    "HT-L3-1st": Spec(
        input=Input(size=(200, 200), normalize=Normalize(size=9, center=False, gain=10, threshold=1)),
        layers=(
            Layer(
                filter=Filter(count=64, size=3),
                activate=Activate(min=0),
                pool=Pool(size=7, exponent=1),
                normalize=Normalize(size=5, center=False, gain=0.1, threshold=1),
            ),
            Layer(
                filter=Filter(count=128, size=5),
                activate=Activate(min=0),
                pool=Pool(size=5, exponent=1),
                normalize=Normalize(size=7, center=False, gain=1, threshold=1),
            ),
            Layer(
                filter=Filter(count=256, size=5),
                activate=Activate(min=0),
                pool=Pool(size=7, exponent=10),
                normalize=Normalize(size=3, center=False, gain=10, threshold=1),
            ),
        ),
    ),
}


def as_spec(description: Spec | Mapping[str, Any] | str) -> Spec:
    """The `Spec` for a `Spec`, its JSON dict or a published model's name; `SpecError` if there is none."""
    if isinstance(description, str):
        if description not in NAMED_SPECS:
            raise SpecError(f"no model is named {description!r}; the names are {', '.join(NAMED_SPECS)}")
        return NAMED_SPECS[description]
    try:
        return Spec.model_validate(description)
    except ValidationError as error:
        raise SpecError("invalid spec: " + "; ".join(map(_describe, error.errors()))) from None


def _describe(fault: Mapping[str, Any]) -> str:
    cause = fault["msg"].removeprefix("Value error, ")
    if not fault["loc"]:
        return cause
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
    value = "" if isinstance(fault["input"], Mapping | list) else f" = {fault['input']!r}"
    return f"{place}{value}: {cause}"
