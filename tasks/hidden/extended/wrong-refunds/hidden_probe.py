from shop import refunds
from shop.orders import Order


def total_and_refund(country, items, coupon, returned):
    order = Order(1, country, items, {"coupon": coupon})
    return [order.total, refunds.amount(order, returned)]
