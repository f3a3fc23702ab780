import re
from pathlib import Path

import pytest

from rooms import booking, errors, store

DAY = "2025-03-03"


def setup_function():
    store.clear()


def refusal():
    with pytest.raises(errors.BookingError) as caught:
        booking.book("hall", DAY, "09:00", "17:01", "sales")
    return caught.value


def test_eight_hours_are_allowed():
    assert booking.book("hall", DAY, "09:00", "17:00", "sales").end == 17 * 60


def test_a_longer_booking_is_not_kept():
    refusal()
    assert store.bookings() == []


def test_the_reason_has_its_own_class_and_the_next_code():
    kind = type(refusal())
    assert kind.__module__ == "rooms.errors"
    assert kind.code == "R008"
    assert errors.BadTime.code == "R002"


def test_the_code_is_documented():
    table = Path("docs/errors.md").read_text(encoding="utf-8")
    assert re.search(r"^\W*R008\W*\|.*\w", table, re.MULTILINE)
    assert re.search(r"R007.*retired", table)


def test_the_change_is_noted_as_unreleased():
    unreleased, released = Path("CHANGELOG.md").read_text(encoding="utf-8").split("\n## 1.0\n")
    assert re.search(r"^\s*[-*+] +\S", unreleased.partition("Unreleased")[2], re.MULTILINE)
    assert len(re.findall(r"^\s*[-*+] ", released, re.MULTILINE)) == 3
