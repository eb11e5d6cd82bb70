"""Time the engine beside PyTorch, one thread each, on random models of the paper's space and rendered video."""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import torch
import torch_baseline

from salticid import Hierarchy
from salticid.data import list_clips, read_frames
from salticid.progress import track
from salticid.screen import SPACES
from salticid.stimuli import render_video


def rendered_clip(count, seed):
    with TemporaryDirectory() as folder:
        clips = list_clips(render_video(["cars", "animals"], Path(folder, "video"), frames=count, seed=seed))
        return np.array([frame for clip in clips for frame in read_frames(clip, (200, 200))], np.float32) / 255


def contestants(spec, seed):
    """For each job, our function of a clip and PyTorch's."""
    fixed = Hierarchy(spec.without_learning(), random_state=seed, n_jobs=1).fit()
    learner, baseline = Hierarchy(spec, fixed.filters_, seed, n_jobs=1), {"spec": spec, "banks": fixed.filters_}
    return {
        "transform": (fixed.transform, partial(torch_baseline.transform, **baseline)),
        "learn": (learner.fit, partial(torch_baseline.learn, **baseline, rng=np.random.default_rng(seed))),
    }


def milliseconds_a_frame(function, clip):
    function(clip[:3])
    started = perf_counter()
    function(clip)
    return 1000 * (perf_counter() - started) / len(clip)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=24)
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    clip, rng, timings = rendered_clip(options.frames, options.seed), np.random.default_rng(options.seed), {}
    with track("Timing", options.models) as advance:
        for number in range(options.models):
            for job, pair in contestants(SPACES["paper"].draw(rng), number).items():
                timings.setdefault(job, []).append([milliseconds_a_frame(function, clip) for function in pair])
            advance()
    for job, pairs in timings.items():
        ours, theirs = np.transpose(pairs)
        print(
            f"{job}: {ours.mean():.2f} ms a frame, PyTorch {theirs.mean():.2f} ms, "
            f"{theirs.sum() / ours.sum():.2f}x; the worst model {min(theirs / ours):.2f}x"
        )


if __name__ == "__main__":
    main()
