from shop import invoice
from shop.orders import Order


def shipping_and_total(country, items):
    return [line.split()[-1] for line in invoice.render(Order(1, country, items)).splitlines()[-2:]]
