import json

import models
import pytest
from hypothesis import given
from hypothesis import strategies as st

from salticid.errors import SpecError
from salticid.spec import NAMED_SPECS, as_spec


def edited(path, value):
    description = place = NAMED_SPECS["HT-L3-1st"].to_dict()
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return description


def test_the_published_model_has_its_published_shape():
    assert as_spec("HT-L3-1st").shapes[-1] == (10, 10, 256)


def test_json_round_trip():
    spec = models.spec(models.layer(learn=models.rule()))
    assert as_spec(json.loads(json.dumps(spec.to_dict()))) == spec
    assert spec.learns
    assert not spec.without_learning().learns


@given(st.lists(models.layers, min_size=1, max_size=4))
def test_the_smallest_side_fits_and_one_less_is_refused_by_name(layers):
    description = models.spec(*layers, size=(900, 900)).to_dict()
    side = as_spec(description).smallest_side
    description["input"]["size"] = [side, 900]
    assert as_spec(description).shapes[-1].height == 1
    description["input"]["size"] = [900, side - 1]
    with pytest.raises(SpecError, match=f"layer {len(layers)} has no output .* is {side}x{side}"):
        as_spec(description)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("layers", 1, "pool", "exponent"), 0, r"layers\[1\].pool.exponent = 0"),
        (("layers", 0, "normalize", "size"), 4, "must be odd"),
        (("layers", 0, "normalize", "gain"), float("nan"), "gain = nan"),
        (("layers", 0, "activate", "max"), -1, "must be below max"),
        (("layers", 0, "filter", "colour"), 1, "colour = 1: Extra inputs"),
        (("layers", 0, "filter", "size"), 1, "cannot be zero-mean"),
        (("input", "size"), [4096, 4096], "the limit is 300,000,000"),
        (("layers",), [], "at least 1 item"),
    ],
)
def test_a_fault_is_named(path, value, message):
    with pytest.raises(SpecError, match=message):
        as_spec(edited(path, value))


def test_too_many_weights_are_refused():
    with pytest.raises(ValueError, match="the limit is 50,000,000"):
        models.spec(models.layer(4096), models.layer(4096))


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(SpecError, match="HT-L3-1st"):
        as_spec("HT-L9")
