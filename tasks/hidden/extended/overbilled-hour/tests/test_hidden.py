import pytest

from rooms import agenda, billing, catalog, clock


@pytest.mark.parametrize(("minutes", "cents"), [(60, 2000), (61, 2500), (74, 2500), (75, 2500), (120, 4000)])
def test_whole_quarters_are_not_rounded_up(minutes, cents):
    assert billing.charge("attic", minutes) == cents


def test_the_other_changes_are_kept():
    assert billing.charge("attic", 10) == 1500
    assert billing.charge("hall", 50) == 6400
    assert catalog.find("library").seats == 8
    assert clock.parse_time("9.30") == 570
    assert agenda.for_day("2030-01-01") == "Nothing is booked."
