"""How names and numbers are written, alike in figures and in prose."""

from collections.abc import Iterable

from salticid.scoring import Estimate
from salticid.screen.space import Value

MINUS = "\N{MINUS SIGN}"
_BASELINE_NAMES = {"hog": "HOG", "v1like": "V1-like"}


def baseline_name(key: str) -> str:
    return _BASELINE_NAMES.get(key, key)


def percent(fraction: float) -> str:
    return f"{fraction:.1%}"


def points(difference: float) -> str:
    """A difference of fractions in percentage points, with its sign."""
    return f"{100 * difference:+.1f}".replace("-", MINUS)


def percent_interval(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.1f} to {percent(estimate.high)}"


def points_interval(estimate: Estimate) -> str:
    return f"{points(estimate.low)} to {points(estimate.high)}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else noun + 's'}"


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    """For example, "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def parameter_value(value: Value) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}"
