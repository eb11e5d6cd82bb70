"""How hard the rendered tasks are: the table in docs/stimuli.md.

A linear SVM trains on 150 images and is tested on 150 from another seed, so on unseen exemplars. Each figure is the
mean over the ordered pairs of four seeds.
"""

from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from salticid.baselines import BASELINES
from salticid.data import read_image
from salticid.stimuli import render_images

TASKS = [
    *((("cars", "planes"), variation) for variation in ("none", "low", "medium", "high")),
    (("boats", "animals"), "high"),
    (("face1", "face2"), "high"),
]
FEATURES = {
    "mean grey": lambda images: images.mean(axis=(1, 2))[:, None],
    "contrast": lambda images: images.std(axis=(1, 2))[:, None],
    **BASELINES,
}
LABELS = np.repeat([0, 1], 75)


def rendered(classes, variation, seed):
    with TemporaryDirectory() as folder:
        out = render_images(classes, Path(folder, "set"), count=75, variation=variation, seed=seed)
        return np.array([read_image(path) for label in classes for path in sorted((out / label).iterdir())])


def accuracy(train, test):
    scaler = StandardScaler().fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    return SVC(kernel="precomputed", C=10).fit(train @ train.T, LABELS).score(test @ train.T, LABELS)


if __name__ == "__main__":
    print("task", "variation", *FEATURES, sep=" | ")
    for classes, variation in TASKS:
        sets = [rendered(classes, variation, seed) for seed in range(4)]
        scores = [[accuracy(*pair) for pair in permutations(map(extract, sets), 2)] for extract in FEATURES.values()]
        print(", ".join(classes), variation, *(f"{100 * np.mean(each):.0f}" for each in scores), sep=" | ", flush=True)
