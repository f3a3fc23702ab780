from rooms import billing, booking, store
from rooms.cancellation import late_fee


def is_cents(amount, expected):
    return isinstance(amount, int) and amount == expected


def test_the_old_rooms_are_in_cents():
    assert is_cents(billing.charge("hall", 45), 4500)


def test_the_new_room_is_in_cents():
    assert is_cents(billing.charge("studio", 60), 3500)


def test_the_cleaning_fee_is_in_cents():
    store.clear()
    booking.book("hall", "2025-03-03", "09:00", "10:00", "sales", people=10)
    booking.book("hall", "2025-03-04", "09:00", "10:00", "sales", people=9)
    assert is_cents(billing.statement("sales", "2025-03"), 6000 + 1500 + 6000)


def test_the_late_fee_is_in_cents():
    assert is_cents(late_fee("attic", 60), 1000)


def test_the_least_late_fee_is_in_cents():
    assert is_cents(late_fee("booth", 30), 500)
