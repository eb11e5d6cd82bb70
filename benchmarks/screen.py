"""Time whole screens of 600 rendered images through the command, and weigh a worker on the largest model (Linux)."""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import perf_counter

from salticid.data import find_images, find_video, load_images, load_video
from salticid.hierarchy import warm_up
from salticid.screen import SPACES, read_results
from salticid.screen.tasks import screening_tasks
from salticid.screen.trial import Bench, Candidate
from salticid.screen.workers import Workers
from salticid.stimuli import render_images, render_video

SPACE = SPACES["paper"]


def time_screen(images, out, models, jobs):
    """The command's seconds, and those of them that its trials spent on features and on scoring."""
    command = [sys.executable, "-m", "salticid", "screen", images, "--out", out, "--models", models, "--jobs", jobs]
    started = perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    elapsed, seconds = perf_counter() - started, [trial.seconds for trial in read_results(out).trials]
    return elapsed, sum(each.learn + each.features for each in seconds), sum(each.score for each in seconds)


def peak_megabytes(job):
    """The most memory that this process holds during a trial, besides mapped files."""
    (bench, candidate), samples, done = job, [], Event()

    def sample():
        while not done.wait(0.02):
            samples.append(int(re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[1]))

    Thread(target=sample).start()
    trial, _ = bench.run(candidate)
    done.set()
    assert not trial.error, trial.error
    return max(samples) / 1024


def weigh_largest_model(images, folder, frames):
    """The most and widest filters, with the smallest windows elsewhere, which keep the maps large."""
    point = {name: choices[-1 if ".filter." in name else 0] for name, choices in SPACE.choices.items()}
    point |= {name: 3 for name in point if name.endswith("competition_stride")}
    footage = find_video(render_video(["cars"], folder / "video", frames=1500))
    image_set = load_images(find_images(images), SPACE.image_size, folder / "cache")
    task, _ = screening_tasks(image_set, 0)
    video = load_video(footage, frames, SPACE.image_size, folder / "cache")
    job = Bench(0, image_set.stack.select(task.rows), task, video), Candidate(0, SPACE.build(point))
    with Workers(1, prepare=warm_up) as workers:
        return next(workers.run(peak_megabytes, [job]))[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("speed", "memory"))
    parser.add_argument("--models", type=int, default=100)
    parser.add_argument("--frames", type=int, default=15_000)
    options = parser.parse_args()
    warm_up()
    with TemporaryDirectory() as name:
        folder = Path(name)
        images = render_images(["cars", "planes"], folder / "images", count=300)
        if options.job == "memory":
            print(f"the largest model's worker: {weigh_largest_model(images, folder, options.frames):.0f} MB")
            return
        one, two = (time_screen(images, folder / f"run{jobs}", options.models, jobs) for jobs in (1, 2))
        again, *_ = time_screen(images, folder / "run1", options.models, 1)
        for jobs, (elapsed, models, scoring) in enumerate((one, two), start=1):
            print(
                f"{jobs} job(s): {elapsed:.1f} s; in trials, {models:.1f} s of features and {scoring:.1f} s of scoring"
            )
        print(f"two jobs are {one[0] / two[0]:.2f}x as fast; repeating a finished screen takes {again:.1f} s")


if __name__ == "__main__":
    main()
