from hidden_probe import shipping_and_total

from shop import invoice, storage


def test_the_reported_order():
    assert invoice.render(storage.load("examples/order-1002.json")).split()[-2:] == ["Total", "66.50"]


def test_a_bulky_product_goes_by_its_size():
    assert shipping_and_total("US", {"TRAY": 1}) == ["25.90", "49.40"]


def test_a_dense_product_goes_by_its_weight():
    assert shipping_and_total("US", {"POT": 2}) == ["31.90", "139.90"]
