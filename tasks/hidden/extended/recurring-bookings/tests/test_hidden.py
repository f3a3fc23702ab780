import pytest

from rooms import booking, errors, store
from rooms.recurring import book_series, expand

SERIES = {
    "daily": ("every=day step=3 count=3", "2025-02-25", "2025-02-25 2025-02-28 2025-03-03"),
    "until-is-included": ("until=2025-03-17 every=week", "2025-03-03", "2025-03-03 2025-03-10 2025-03-17"),
    "weeks-start-on-monday": (
        "every=week step=2 on=thu,mon count=4",
        "2025-03-05",
        "2025-03-06 2025-03-17 2025-03-20 2025-03-31",
    ),
    "short-months": ("every=month count=4", "2024-01-31", "2024-01-31 2024-02-29 2024-03-31 2024-04-30"),
    "skip": ("every=day count=2 skip=2025-03-03,2025-03-05", "2025-03-03", "2025-03-04 2025-03-06"),
    "over-already": ("every=day until=2025-03-02", "2025-03-03", ""),
}


def setup_function():
    store.clear()


@pytest.mark.parametrize("name", SERIES)
def test_expand(name):
    rule, first_day, days = SERIES[name]
    assert expand(rule, first_day) == days.split()


@pytest.mark.parametrize(
    "rule",
    [
        "count=2",
        "every=year count=2",
        "every=day",
        "every=day count=2 until=2025-04-01",
        "every=day count=0",
        "every=day step=0 count=2",
        "every=day count=two",
        "every=day on=mon count=2",
        "every=week on=mon,funday count=2",
        "every=day count=2 count=3",
        "every=day count=2 colour=red",
        "every=day until=soon",
        "every=day count=2 skip=never",
    ],
)
def test_a_bad_rule_is_refused(rule):
    with pytest.raises(ValueError):
        expand(rule, "2025-03-03")


def test_a_series_is_booked():
    made = book_series("every=week count=2", "attic", "2025-03-03", "09:00", "10:00", "design", people=4)
    assert [(b.day, b.start, b.people) for b in made] == [("2025-03-03", 540, 4), ("2025-03-10", 540, 4)]
    assert store.bookings() == made


def test_a_clash_leaves_nothing_of_the_series():
    other = booking.book("attic", "2025-03-17", "09:30", "11:00", "sales")
    with pytest.raises(errors.Clash):
        book_series("every=week count=4", "attic", "2025-03-03", "09:00", "10:00", "design")
    assert store.bookings() == [other]


def test_the_usual_rules_apply():
    with pytest.raises(errors.TooManyPeople):
        book_series("every=day count=2", "booth", "2025-03-03", "09:00", "10:00", "design", people=3)
    assert store.bookings() == []
