import numpy as np

from rubricator.evaluation.figures import calibration_error
from rubricator.model.calibration import Calibration, HeldOut


def overconfident(seed, size=20_000):
    """Scores that overstate the true log-odds, and the more so the longer the text."""
    random = np.random.default_rng(seed)
    lengths, logits = random.choice([70, 250, 1000], size), random.normal(0, 3, (size, 4))
    labels = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    return logits * (lengths[:, None] / 20), HeldOut(labels, lengths, lengths == 250)


def test_probabilities_and_confidence_hold_on_new_texts_of_each_length():
    scores, held_out = overconfident(0)
    calibration = Calibration.fit(["any"], [scores], held_out)
    scores, (labels, lengths, _) = overconfident(1)
    probabilities = calibration.apply([scores], np.column_stack((0 * lengths, lengths)))[0]
    right, stated = probabilities.argmax(axis=1) == labels, probabilities.max(axis=1)
    for length in np.unique(lengths):
        assert calibration_error(right[lengths == length], stated[lengths == length]) < 0.02
    assert 0.93 < right[stated >= calibration.confident_from[1]].mean() < 0.97


def test_a_method_that_knows_nothing_is_never_confident():
    scores, held_out = overconfident(0)
    calibration = Calibration.fit(["any"], [scores[::-1]], held_out)
    assert calibration.apply([scores], np.column_stack((0 * held_out.lengths, held_out.lengths)))[0].max() < 0.5
