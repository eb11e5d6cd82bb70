from dataclasses import replace

from salticid.report import methods_paragraph
from salticid.screen import read_results


def test_states_the_run_s_own_settings(make_run):
    text = methods_paragraph(read_results(make_run(models=13, failed=2, learns=True, further=("boats",))))
    facts = [
        "13 models",
        "salticid 9.8.7",
        "seed 7",
        "2 failed",
        "1,200 frames of video (3 clips, looped from 900)",
        "300 images of 2 classes (cat and dog)",
        "100 images were set aside",
        "44 for training and 46 for testing",
        "The 5 best models",
        "initial random filters",
        "further set boats",
    ]
    assert [fact for fact in facts if fact not in text] == []


def test_claims_no_step_that_was_not_taken(make_run):
    text = methods_paragraph(read_results(make_run(validated=False)))
    assert "were not trained" in text
    assert [word for word in ("video", "failed", "groups", "blend", "Baselines", "Intervals") if word in text] == []


def test_mentions_groups_and_pretrained_baselines(make_run):
    results = read_results(make_run(models=1))
    baselines = {"lab/network": results.held_out.baselines["hog"]}
    images, held_out = replace(results.images, group_count=30), replace(results.held_out, baselines=baselines)
    text = methods_paragraph(replace(results, images=images, held_out=held_out))
    assert "30 groups" in text
    assert "were the pretrained network lab/network." in text
    assert "The best model was" in text
