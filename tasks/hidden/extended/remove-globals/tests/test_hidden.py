import pytest

from rooms import agenda, availability, billing, booking, errors
from rooms import store as store_module
from rooms.store import Store

DAY = "2025-03-03"


def test_one_store_works_as_before():
    store = Store()
    first = booking.book(store, "attic", DAY, "09:00", "10:30", "design", people=4)
    assert availability.free_slots(store, "attic", DAY) == [("08:00", "09:00"), ("10:30", "20:00")]
    with pytest.raises(errors.Clash):
        booking.book(store, "attic", DAY, "10:00", "11:00", "sales")
    assert booking.book_or_wait(store, "attic", DAY, "10:00", "11:00", "sales") is None
    assert [(made.id, made.who) for made in booking.cancel(store, first.id)] == [(2, "sales")]
    assert availability.free_slots(store, "attic", DAY) == [("08:00", "10:00"), ("11:00", "20:00")]
    assert agenda.for_day(store, DAY) == "10:00-11:00 attic: sales"
    assert billing.statement(store, "sales", "2025-03") == 2000
    with pytest.raises(errors.UnknownBooking):
        booking.cancel(store, first.id)


def test_stores_have_their_own_bookings_and_free_slots():
    north, south = Store(), Store()
    assert booking.book(north, "hall", DAY, "08:00", "10:00", "design").id == 1
    assert booking.book(south, "hall", DAY, "08:00", "12:00", "sales").id == 1
    assert availability.free_slots(north, "hall", DAY) == [("10:00", "20:00")]
    assert availability.free_slots(south, "hall", DAY) == [("12:00", "20:00")]
    assert billing.statement(south, "design", "2025-03") == 0


def test_stores_have_their_own_waiting_lists():
    north, south = Store(), Store()
    for store in (north, south):
        booking.book(store, "booth", DAY, "09:00", "10:00", "design")
    booking.book_or_wait(north, "booth", DAY, "09:00", "10:00", "sales")
    assert booking.cancel(south, 1) == []
    assert [made.who for made in booking.cancel(north, 1)] == ["sales"]


def test_no_state_is_left_in_the_modules():
    def variables():
        return {
            (module.__name__, name): repr(value)
            for module in (agenda, availability, billing, booking, store_module)
            for name, value in vars(module).items()
            if isinstance(value, dict | list | set | int) and not name.startswith("__")
        }

    before, store = variables(), Store()
    for who in ("design", "sales"):
        booking.book_or_wait(store, "booth", "2025-06-02", "09:00", "10:00", who)
    availability.free_slots(store, "booth", "2025-06-02")
    assert variables() == before
