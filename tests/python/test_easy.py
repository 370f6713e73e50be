"""A quick share of the easy inputs; bench/run.sh easy runs any number."""

import sys
from itertools import islice
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "bench"))
import easy


def test_easy_inputs_are_solved():
    problems = list(islice(easy.easy_inputs(), 60))
    assert [str(p) for p in problems if easy.accuracies(p)[0] < easy.REQUIRED] == []
