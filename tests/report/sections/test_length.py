import numpy as np

import alphasheet as al


def test_no_length_is_advised_for_items_that_are_not_known_to_agree():
    reports = [al.analyze(np.random.default_rng(seed).integers(0, 2, (200, 8))) for seed in range(6)]
    unrelated = [each for each in reports if each.reliability.low < 0 < each.reliability.estimate]
    assert unrelated
    assert "lengthen" not in {finding.code for each in unrelated for finding in each.findings}
