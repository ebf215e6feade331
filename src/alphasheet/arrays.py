"""Names for the array types, and one test on arrays that every layer needs."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def is_fractional(values: Floats) -> Bools:
    """False for a blank. `values % 1` would take ten times as long."""
    return np.asarray(values > np.floor(values))
