"""Pretrained image models from Hugging Face, as an upper yardstick."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from multiprocessing import current_process
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError

from salticid.baselines.images import as_float
from salticid.errors import DataError, MissingExtraError

_BATCH = 16


def pretrained(name: str | Path) -> Callable[[np.ndarray], np.ndarray]:
    """The features of the image model with this name on the Hugging Face Hub, or in this folder.

    The model is loaded now, so that a bad name fails before any long work. Only safetensors weights are read, and no
    code that comes with a model is run. The result pickles as its name, and each process loads the model once.
    """
    _load(str(name))
    return _Pretrained(str(name))


@dataclass(frozen=True)
class _Pretrained:
    name: str

    def __call__(self, images: np.ndarray) -> np.ndarray:
        """(n, height, width) images -> (n, features), after the model's own resizing and scaling."""
        import torch

        images = as_float(images)
        if not len(images):
            return self(np.zeros((1, *images.shape[1:])))[:0]
        processor, model = _load(self.name)
        channels = getattr(model.config, "num_channels", 3)
        features = []
        for start in range(0, len(images), _BATCH):
            grey = np.rint(images[start : start + _BATCH].clip(0, 1) * 255).astype(np.uint8)
            batch = list(np.repeat(grey[..., None], channels, axis=-1))
            inputs = processor(batch, input_data_format="channels_last", return_tensors="pt")
            with torch.inference_mode():
                features.append(_summarize(model(inputs["pixel_values"]).last_hidden_state.numpy()))
        return np.concatenate(features)


def _summarize(hidden: np.ndarray) -> np.ndarray:
    """The mean over positions of a map, or a transformer's first token beside the mean of the others.

    A model's own `pooler_output` is no use here: many checkpoints leave the pooler's weights untrained.
    """
    if hidden.ndim == 4:
        return hidden.mean(axis=(2, 3))
    return np.hstack([hidden[:, 0], hidden[:, 1:].mean(axis=1)])


@cache
def _load(name: str) -> tuple[Any, Any]:
    """The model's image processor, and its image encoder without any text tower or classifier."""
    try:
        import torch  # noqa: F401 - transformers imports without it, but loads no model.
        from transformers import AutoImageProcessor, AutoModel, logging
    except ImportError as error:
        raise MissingExtraError("A pretrained baseline", "pretrained") from error
    if current_process().name != "MainProcess":
        # A worker's progress bar would garble the screen's own, and leaks its lock when the worker is stopped.
        logging.disable_progress_bar()
    try:
        processor = AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
        model = AutoModel.from_pretrained(name, trust_remote_code=False, use_safetensors=True)
    except (OSError, ValueError, ImportError, SafetensorError) as error:
        cause = " ".join(str(error).split())
        raise DataError(f"cannot load {name!r} as a Hugging Face image model: {cause}") from error
    return processor, getattr(model, "vision_model", model).float().eval()
