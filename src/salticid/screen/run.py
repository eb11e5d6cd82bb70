"""A whole screen, from files to results."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from salticid import baselines
from salticid.data import Footage, Video, find_images, find_video, load_images, load_video
from salticid.data.video import DEFAULT_FRAMES
from salticid.errors import RunError
from salticid.hierarchy import warm_up
from salticid.progress import note
from salticid.screen import validation
from salticid.screen.folder import RunFolder
from salticid.screen.provenance import check_unchanged, provenance
from salticid.screen.records import ImagesRecord, Settings, VideoRecord
from salticid.screen.results import Results, read_results
from salticid.screen.search import SEARCHES, find_finalists
from salticid.screen.space import SPACES
from salticid.screen.store import open_store
from salticid.screen.tasks import describe_images, further_set, screening_tasks
from salticid.screen.trial import Bench
from salticid.screen.workers import Workers, worker_count

MAX_MODELS = 1_000_000

Location = str | Path


def run_screen(
    images: Location,
    out: Location,
    *,
    video: Location | None = None,
    frames: int | None = None,
    models: int = 100,
    seed: int = 0,
    space: str = "paper",
    search: str = "random",
    groups: str | None = None,
    validate: Location | Iterable[Location] | Mapping[str, Location] = (),
    pretrained: str | Iterable[str] = (),
    jobs: int | None = None,
    cache: Location | None = None,
) -> Results:
    """Screen models on labelled images, and validate the best five on images that no selection saw.

    The same call resumes an interrupted run. With more `models`, or other `validate` or `pretrained`, it extends
    the run. Whatever `jobs` is and however often it is interrupted, one `seed` gives the same results.

    Args:
        images: A folder with a subfolder for each class, or a CSV of path, label and optionally group.
        out: The run's folder. The winner is saved there as `best.safetensors`.
        video: A clip or a folder of clips to learn filters from. Without it, filters stay random.
        frames: How many frames of `video` each model learns from; 15,000 by default.
        models: How many models to screen.
        seed: Decides the models, their initial filters and the splits.
        space: Where models are drawn from: "paper".
        search: How they are drawn: "random".
        groups: A regular expression on file names. Images for which it captures the same text are never
            on both sides of a split.
        validate: Further sets like `images` on which to score the finalists, or a mapping from names to them.
        pretrained: Hugging Face image models to score beside the baselines.
        jobs: Worker processes; by default one for each core.
        cache: Where decoded pictures are kept; by default in the run's folder. Runs may share one.
    """
    if frames is not None and video is None:
        raise RunError(f"{frames:,} frames were asked for, but no video was given")
    settings = Settings(seed, space, search, DEFAULT_FRAMES if video is not None and frames is None else frames)
    jobs = worker_count(jobs)
    _check_options(settings, models)
    hub_models = [pretrained] if isinstance(pretrained, str) else list(pretrained)

    # Whatever can be refused is read now, and not after hours of screening.
    catalogue = find_images(images, groups)
    catalogues = {name: find_images(path, groups, groups_optional=True) for name, path in _named(validate).items()}
    footage = None if video is None else find_video(video)
    for name in hub_models:
        baselines.pretrained(name)

    folder = RunFolder(Path(out))
    size, cache = SPACES[space].image_size, Path(cache or folder.cache)
    with folder.claim(), open_store(folder.store, write=True) as store:
        before, now = store.facts(), provenance(settings, catalogue, footage)
        if before:
            check_unchanged(folder.path, before, now)

        image_set = load_images(catalogue, size, cache)
        task, held_out = screening_tasks(image_set, seed)
        seen = image_set.pixel_digests[task.rows]
        further = [further_set(name, load_images(each, size, cache), seen, seed) for name, each in catalogues.items()]
        clips = load_video(footage, settings.frames or 0, size, cache) if footage else None
        bench = Bench(seed, image_set.stack.select(task.rows), task, clips)

        images_record, video_record = describe_images(task, held_out), _describe_video(footage, clips)
        if not before:
            store.set_facts(**now, images=images_record, video=video_record, planned=models)
        validation.register_sets(folder, store, [held_out, *further])
        _announce(settings, images_record, len(image_set.classes), video_record)

        warm_up()
        with Workers(jobs, prepare=warm_up) as workers:
            finalists = find_finalists(settings, models, bench, folder, store, workers)
            recipes = validation.subjects(folder, bench, finalists, hub_models)
            for validation_set in (held_out, *further):
                validation.validate(validation_set, recipes, finalists, store, workers)
        return read_results(out)


def _check_options(settings: Settings, models: int) -> None:
    counts = {"models": (models, 1, MAX_MODELS), "seed": (settings.seed, 0, 2**63)}
    for option, (count, least, most) in counts.items():
        if not isinstance(count, int) or not least <= count <= most:
            raise RunError(f"{option} must be a whole number from {least} to {most:,}, not {count!r}")
    names: dict[str, tuple[str, Collection[str]]] = {
        "space": (settings.space, SPACES),
        "search": (settings.search, SEARCHES),
    }
    for option, (name, known) in names.items():
        if name not in known:
            raise RunError(f"there is no {option} named {name!r}; the choices are: {', '.join(known)}")


def _named(sets: Location | Iterable[Location] | Mapping[str, Location]) -> Mapping[str, Location]:
    if isinstance(sets, Mapping):
        return sets
    return {str(Path(path)): path for path in ([sets] if isinstance(sets, str | Path) else sets)}


def _describe_video(footage: Footage | None, clips: Video | None) -> VideoRecord | None:
    if footage is None or clips is None:
        return None
    return VideoRecord(str(footage.source), footage.fingerprint, len(clips.lengths), sum(clips.lengths))


def _announce(settings: Settings, images: ImagesRecord, class_count: int, video: VideoRecord | None) -> None:
    grouping = f" and {images.group_count:,} groups" if images.group_count < images.count else ""
    filters = f"learn from {settings.frames:,} frames" if video else "stay random, as there is no video"
    note(
        f"{images.count:,} images in {class_count} classes{grouping}; {images.held_out_count:,} are held out. "
        f"Filters {filters}."
    )
