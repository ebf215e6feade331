"""Prints, as JSON, what each worksheet function gives for its example."""

import json

from alphasheet.formulas.fitting import fitted
from alphasheet.formulas.table import FUNCTIONS, evaluate
from tests.hosts.windows import example_arguments

if __name__ == "__main__":
    answers = {name: evaluate(name, example_arguments(function)) for name, function in FUNCTIONS.items()}
    print(
        json.dumps({name: fitted(a, 1, 1) if isinstance(a, list) else [[a]] for name, a in answers.items()})
    )
