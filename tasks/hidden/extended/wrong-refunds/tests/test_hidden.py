import itertools

import pytest

from shop import refunds
from shop.orders import Order


def refund(country, items, coupon, returned):
    return refunds.amount(Order(1, country, items, {"coupon": coupon}), returned)


@pytest.mark.parametrize("coupon", ["WELCOME5", "SORRY20", "SPRING10", "STAFF25"])
def test_returning_everything_gives_back_all_but_shipping(coupon):
    for counts in itertools.product([1, 2, 3, 7], repeat=3):
        items = dict(zip(["MUG", "TEA", "BOOK"], counts))
        order = Order(1, "FR", items, {"coupon": coupon})
        assert refunds.amount(order, items) == order.total - order.shipping


def test_spare_cents_go_to_the_lines_that_lost_most():
    # There is no tax in the US. The exact shares of 500 are 278.50, 158.31 and 63.20.
    items = {"BOOK": 1, "MUG": 1, "TEA": 1}
    assert [refund("US", items, "WELCOME5", {sku: 1}) for sku in items] == [2199 - 279, 1250 - 158, 499 - 63]


def test_shares_go_by_gross_amount():
    assert refund("US", {"SHADE": 3, "POT": 1}, "SORRY20", {"POT": 1}) == 5400 - 1000


def test_part_of_a_line_is_rounded_once():
    assert refund("US", {"TEA": 7}, "WELCOME5", {"TEA": 5}) == (7 * 499 - 500) * 5 // 7
