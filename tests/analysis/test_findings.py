"""Which corners are put in words."""

import numpy as np
import pytest
from sessions import Drive, circuit, run_of

import trainview as tv


@pytest.mark.parametrize(("small", "named"), [(0.4, [5, 0.4, 0.4]), (0.05, [5])])
def test_one_big_mistake_hides_only_what_is_too_small_to_matter(small, named):
    random = np.random.default_rng(3)
    course = circuit(random)
    best, other = (Drive.round(course, 0, 1) for _ in range(2))
    for place, seconds in {0.2: small, 0.5: 5, 0.8: small}.items():
        other.lose(place, place + 0.02, seconds)
    found = tv.compare(run_of(best.logged(random), "best"), run_of(other.logged(random), "other"))
    (difference,) = found["differences"]
    assert [float(text.split()[2]) for text in difference["findings"]] == pytest.approx(named, abs=0.05)
