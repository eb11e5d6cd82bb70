"""Class folders of rendered images."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np

from salticid.progress import note
from salticid.stimuli.backgrounds import Backgrounds, backgrounds_from
from salticid.stimuli.classes import ObjectClass, find_classes
from salticid.stimuli.drawing import draw, to_bytes
from salticid.stimuli.latents import random_view, reach_at
from salticid.stimuli.limits import check_limits
from salticid.stimuli.mesh import Mesh
from salticid.stimuli.output import Progress, Row, reporting, staged, write_table
from salticid.stimuli.seeding import stream
from salticid.threads import in_order

_THREADS = 3  # Much of an image is made under the GIL, so more gain nothing.


def render_images(
    classes: Sequence[str | Path],
    out: str | Path,
    *,
    count: int = 150,
    variation: str = "high",
    size: int = 200,
    seed: int = 0,
    exemplars: int = 50,
    backgrounds: str | Path | None = None,
    progress: Progress | None = None,
) -> Path:
    """Render `count` images of each class as `out/LABEL/EXEMPLAR-INDEX.png`, with `out/latents.csv`, and return `out`.

    A class is a built-in kind ("cars", "planes", "boats", "animals" or "faces"), one built-in exemplar ("face7"), a
    mesh file or a folder of meshes. A folder of such folders gives a class for each. A built-in kind has `exemplars`
    objects, which are new for each seed. `backgrounds` is a photo or a folder of photos to use in place of generated
    scenery. `progress` is called with the number of images just finished, in place of the progress bar.

    An image depends on the seed, its class's label and its index, and not on `count` or on the other classes.
    """
    check_limits(count=count, size=size, seed=seed, exemplars=exemplars)
    reach = reach_at(variation)
    found = find_classes(classes, exemplars, seed)
    draw_background = backgrounds_from(backgrounds, size)

    def rows(folder: Path, advance: Progress) -> Iterator[Row]:
        for object_class in found:
            for row in _render_class(object_class, folder, count, reach, draw_background, seed):
                yield row | {"variation": variation, "seed": seed}
                advance(1)

    with staged(Path(out)) as folder, reporting(progress, "Rendering images", count * len(found)) as advance:
        write_table(folder, rows(folder, advance))
    return Path(out)


def _render_class(
    object_class: ObjectClass, folder: Path, count: int, reach: np.ndarray, draw_background: Backgrounds, seed: int
) -> Iterator[Row]:
    """Image i shows exemplar i modulo their number. They are drawn by exemplar, so few meshes are in memory at once."""
    label, exemplars = object_class
    if count < len(exemplars) and isinstance(exemplars[0].source, Path):
        note(f"{label}: {count:,} images show only the first {count:,} of its {len(exemplars):,} meshes")

    def render(name: str, mesh: Mesh, index: int) -> tuple[bytes, Row]:
        rng = stream("image", seed, label, index)
        latents = random_view(rng, reach)
        background, canvas = draw_background(rng)
        draw(canvas, mesh, latents)
        names = {"path": f"{label}/{name}-{index:05d}.png", "label": label, "exemplar": name, "index": index}
        return _png(to_bytes(canvas)), names | latents._asdict() | {"background": background}

    meshes = ((first, exemplar.name, exemplar.mesh()) for first, exemplar in enumerate(exemplars[:count]))
    jobs = ((name, mesh, index) for first, name, mesh in meshes for index in range(first, count, len(exemplars)))
    (folder / label).mkdir()
    for png, row in in_order(render, jobs, _THREADS):
        (folder / str(row["path"])).write_bytes(png)
        yield row


def _png(pixels: np.ndarray) -> bytes:
    """An uncompressed PNG. Filtering and compressing take as long as drawing, and shrink such pictures by a third."""
    encoder = av.CodecContext.create("png", "w")
    encoder.height, encoder.width = pixels.shape
    encoder.pix_fmt, encoder.thread_count = "gray", 1
    encoder.options = {"compression_level": "0", "pred": "none"}
    [packet] = encoder.encode(av.VideoFrame.from_ndarray(pixels, format="gray"))
    return bytes(packet)
