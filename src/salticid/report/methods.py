"""A methods paragraph for a paper, from what a run really did."""

from collections.abc import Iterator

from salticid.report.wording import count, listing
from salticid.scoring.evaluation import CONFIDENCE, RESAMPLES
from salticid.scoring.task import PENALTY
from salticid.screen import SPACES, Results, Validation
from salticid.screen.trial import MOST_FEATURES

_BASELINES = {
    "pixels": "pixel values",
    "hog": "histograms of oriented gradients (Dalal and Triggs, 2005)",
    "v1like": "a V1-like model (Pinto, Cox and DiCarlo, 2008)",
}
_MOST_NAMED_CLASSES = 6


def methods_paragraph(results: Results) -> str:
    """Plain text in the past tense. It leaves out any step that the run has not reached."""
    parts = _models(results), _images(results), _screening(results), _validation(results)
    return " ".join(sentence for part in parts for sentence in part)


def _models(results: Results) -> Iterator[str]:
    settings, video = results.settings, results.video
    yield (
        f"We screened {count(len(results.trials), 'model')} of the hierarchical family of Pinto, Doukhan, DiCarlo and "
        f"Cox (2009) with salticid {results.versions['salticid']}, by {settings.search} search of its "
        f"\N{LEFT DOUBLE QUOTATION MARK}{settings.space}\N{RIGHT DOUBLE QUOTATION MARK} parameter space "
        f"(seed {settings.seed})."
    )
    if failed := sum(trial.status == "failed" for trial in results.trials):
        yield f"Of these, {failed:,} failed to run and had no score."
    if video and settings.frames:
        looped = f", looped from {video.distinct_frames:,}" if video.distinct_frames < settings.frames else ""
        yield (
            "Filters began at random and were learned without labels, layer by layer, by competitive learning on "
            f"{settings.frames:,} frames of video ({count(video.clip_count, 'clip')}{looped})."
        )
    else:
        yield "Filters were random, zero-mean and of unit length, and were not trained."


def _images(results: Results) -> Iterator[str]:
    images, (height, width) = results.images, SPACES[results.settings.space].image_size
    yield (
        f"The {images.count:,} images of {_classes(results.held_out)} were made grey, then scaled and cropped about "
        f"their centres to {height} \N{MULTIPLICATION SIGN} {width} pixels."
    )
    if images.group_count < images.count:
        yield f"They formed {images.group_count:,} groups, none of which fell on both sides of any split."
    yield f"Before screening, {images.held_out_count:,} images were set aside, and no choice was based on them."


def _screening(results: Results) -> Iterator[str]:
    images = results.images
    yield (
        f"A model's screening score was the balanced accuracy of a linear support vector machine (C = {PENALTY}) on "
        f"up to {MOST_FEATURES:,} randomly chosen features, averaged over {images.split_count} random splits of "
        f"{images.screening_count:,} other images, typically into {images.training_count:,} for training and "
        f"{images.test_count:,} for testing."
    )


def _validation(results: Results) -> Iterator[str]:
    held_out = results.held_out
    if not held_out.finalists:
        return
    best = f"The {len(held_out.finalists)} best models were" if len(held_out.finalists) > 1 else "The best model was"
    yield f"{best} then tested on the held-out images, using all features and the same training sets."
    if held_out.blend:
        yield "So was their blend, the sum of their linear kernels scaled to equal variance."
    if held_out.controls:
        yield "As a control, each learned model was also tested with its initial random filters."
    if held_out.baselines:
        names = [text for key, text in _BASELINES.items() if key in held_out.baselines]
        names += [f"the pretrained network {key}" for key in held_out.baselines if key not in _BASELINES]
        yield f"Baselines, scored on all their features under the same splits, were {listing(names)}."
    for further in results.further:
        if further.finalists:
            yield (
                f"On the further set {further.name} ({len(further.labels):,} images of {_classes(further)}), new "
                f"classifiers were trained on typically {further.training_count:,} images from a random half and "
                f"tested on the other half, {results.images.split_count} times."
            )
    unit = "groups of test images" if results.images.group_count < results.images.count else "test images"
    yield (
        f"Intervals are {CONFIDENCE:.0%} intervals from {RESAMPLES:,} Bayesian bootstrap resamples of the {unit}, "
        "given the training sets: Wilson intervals at the effective sample size for accuracies, and paired "
        "t intervals, unadjusted for multiple comparisons, for differences."
    )


def _classes(validation: Validation) -> str:
    classes = validation.classes
    return f"{len(classes)} classes" + (f" ({listing(classes)})" if len(classes) <= _MOST_NAMED_CLASSES else "")
