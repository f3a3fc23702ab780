from rooms import agenda, availability, booking
from rooms.store import Store


def two_offices(day, first, second):
    """Book the attic once in each of two stores, and describe both."""
    stores = [Store(), Store()]
    ids = [booking.book(store, "attic", day, *request).id for store, request in zip(stores, [first, second])]
    return {
        "ids": ids,
        "agendas": [agenda.for_day(store, day) for store in stores],
        "free": [availability.free_slots(store, "attic", day) for store in stores],
    }
