"""The parameters of each step of a model, and what the step does to the side of a map."""

from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

Side = Annotated[int, Field(ge=1, le=4096)]
Window = Annotated[int, Field(ge=1, le=64)]


class Shape(NamedTuple):
    """The shape of a feature map."""

    height: int
    width: int
    channels: int


class Frozen(BaseModel):
    """An immutable record that refuses unknown keys, infinities and NaN."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Filter(Frozen):
    """Correlation with `count` filters of `size` x `size` x all channels."""

    count: int = Field(ge=1, le=4096)
    size: Window


class Activate(Frozen):
    """Clipping to [`min`, `max`]; None leaves that side open."""

    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _bounds_are_in_order(self) -> Self:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError(f"min ({self.min}) must be below max ({self.max})")
        return self


class Pool(Frozen):
    """The L-`exponent` norm of each channel's `size` x `size` windows. Exponent 1 is a signed sum."""

    size: Window
    exponent: float = Field(ge=0.5, le=16)
    stride: ClassVar[int] = 2


class Normalize(Frozen):
    """Division by the length of the `size` x `size` x all-channels window around each position.

    With `center`, the window's mean is taken off first. Where `gain` x length is under `threshold`,
    values are multiplied by `gain` instead.
    """

    size: Window
    center: bool
    gain: float = Field(ge=1e-6, le=1e6)
    threshold: float = Field(ge=1e-6, le=1e6)

    @field_validator("size")
    @classmethod
    def _has_a_centre(cls, size: int) -> int:
        if size % 2 == 0:
            raise ValueError("must be odd, so that the window has a centre")
        return size


class Learn(Frozen):
    """Competitive learning: in each tile of a frame, the filter that responds most moves toward its patch."""

    rate: float = Field(gt=0, lt=1)
    unit_patches: bool
    competition_size: Window
    competition_stride: Window
    rebalance_below: float = Field(ge=0, lt=1)
    temporal_advantage: float = Field(ge=1, le=1e6)


class Input(Frozen):
    """The (height, width) of the images, and their normalization."""

    size: tuple[Side, Side]
    normalize: Normalize

    @property
    def output_shape(self) -> Shape:
        height, width = (side - self.normalize.size + 1 for side in self.size)
        return Shape(height, width, 1)


class Layer(Frozen):
    """Filter, activate, pool, normalize. Without `learn`, the filters keep their initial values."""

    filter: Filter
    activate: Activate
    pool: Pool
    normalize: Normalize
    learn: Learn | None = None

    def filtered_shape(self, source: Shape) -> Shape:
        height, width = (side - self.filter.size + 1 for side in source[:2])
        return Shape(height, width, self.filter.count)

    def pooled_shape(self, source: Shape) -> Shape:
        height, width = ((side - self.pool.size + 1) // self.pool.stride for side in self.filtered_shape(source)[:2])
        return Shape(height, width, self.filter.count)

    def output_shape(self, source: Shape) -> Shape:
        height, width = (side - self.normalize.size + 1 for side in self.pooled_shape(source)[:2])
        return Shape(height, width, self.filter.count)

    def side_needed(self, output_side: int) -> int:
        """The smallest side of an input map that gives `output_side`."""
        return (output_side + self.normalize.size - 1) * self.pool.stride + self.pool.size + self.filter.size - 2
