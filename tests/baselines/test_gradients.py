import numpy as np
import pytest
import skimage.feature
from hypothesis import given, settings
from hypothesis import strategies as st

from salticid.baselines import hog
from salticid.errors import DataError


def reference(image, cell_size=8):
    return skimage.feature.hog(image, 9, (cell_size, cell_size), (2, 2), block_norm="L2-Hys")


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.integers(24, 70), st.integers(24, 70), st.integers(2, 12), st.integers(0, 1000))
def test_matches_scikit_image(height, width, cell_size, seed):
    image = np.random.default_rng(seed).random((height, width), np.float32)
    np.testing.assert_allclose(hog(image[None], cell_size=cell_size)[0], reference(image, cell_size), atol=1e-5)


def test_matches_scikit_image_on_flat_regions_and_upright_edges():
    image = np.zeros((48, 64), np.float32)
    image[10:30, 20:45] = 0.75
    np.testing.assert_allclose(hog(image[None])[0], reference(image), atol=1e-5)


def test_refuses_images_smaller_than_a_block():
    with pytest.raises(DataError, match=r"15x40 .* 16 pixels"):
        hog(np.zeros((1, 15, 40)))
