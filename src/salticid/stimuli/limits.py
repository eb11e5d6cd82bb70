"""The sizes that can be rendered."""

from numbers import Integral

from salticid.errors import DataError

LIMITS = {
    "count": range(1, 100_001),
    "frames": range(1, 1_000_001),
    "size": range(16, 2049),
    "exemplars": range(1, 1001),
    "seed": range(2**32),
}


def check_limits(**values: int) -> None:
    """Refuse any value outside the limits of its name."""
    for name, value in values.items():
        allowed = LIMITS[name]
        if not isinstance(value, Integral) or int(value) not in allowed:
            raise DataError(f"{name} must be a whole number from {allowed[0]:,} to {allowed[-1]:,}, not {value!r}")
