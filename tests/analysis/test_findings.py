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


def test_a_lap_that_is_braking_at_the_line_is_not_said_to_approach_more_slowly():
    """Both sprints come down the straight at one speed. The slow one brakes for turn 1 before the line."""
    (difference,) = tv.compare("sprint-fast.csv", "sprint-slow.csv")["differences"]
    first = difference["corners"][0]
    assert first["approach_speed"] is None and first["braking_point"] is None
    (finding,) = (text for text in difference["findings"] if text.startswith("Turn 1:"))
    assert "slower at the apex" in finding and "approach" not in finding
