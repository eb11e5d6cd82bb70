"""Faults that the user can put right. The command prints them as a message, with no traceback."""


class SalticidError(Exception):
    """The base of every error that names a file or value and says what is wrong with it."""


class SpecError(SalticidError, ValueError):
    """A description of a model that cannot be built."""


class DataError(SalticidError, ValueError):
    """Images, video, labels or a model file that cannot be used."""


class RunError(SalticidError):
    """A run's folder that cannot be started, resumed or read."""


class MissingExtraError(SalticidError, ImportError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f'{feature} needs the "{extra}" extra. In a clone of salticid, run: pip install ".[{extra}]"')
