"""Where a correlation sends its responses, a row at a time, so that a whole map of them never reaches memory."""

from collections.abc import Callable
from typing import Any, Protocol

from numba.extending import overload

from salticid.kernels.buffers import Floats
from salticid.kernels.compiler import INLINE


class Sink(Protocol):
    """A named tuple of buffers and parameters, with a `consumer`."""

    @property
    def responses(self) -> Floats:
        """A ring of (rows, width, padded filters). The correlation writes row y at y % rows, then calls `consume`."""

    @property
    def height(self) -> int:
        """The rows that are read."""

    @property
    def period(self) -> int:
        """Of every `period` rows and columns, only the first `run` are read."""

    @property
    def run(self) -> int: ...


def consume(sink: Sink, source: Floats, target: Floats, y: int) -> None:
    """Use row `y` of the responses to the map `source`. A sink that makes a map writes it to `target`."""
    raise NotImplementedError("only kernels can call this")


def consumer(kind: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a subroutine what `consume` does for sinks of one class."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        @overload(consume, strict=False, jit_options=INLINE)
        def _(sink: Any, source: Any, target: Any, y: Any) -> Any:
            return (
                (lambda sink, source, target, y: function(sink, source, target, y))
                if sink.instance_class is kind
                else None
            )

        return function

    return register
