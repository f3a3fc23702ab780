from hidden_probe import words


def test_monthly():
    rows = words("monthly", "--since", "2024-02-01")[1:]
    assert rows == [["2024-02", "964.00"], ["2024-03", "100.00"], ["Average", "532.00"]]


def test_budget():
    rows = words("budget", "expenses:food=50", "expenses:home=900", "--since", "2024-02-01")[1:]
    assert rows == [["expenses:food", "100.00", "152.10", "52.10"], ["expenses:home", "1,800.00", "911.90"]]


def test_balance():
    assert ["assets:checking", "-100.00"] in words("balance", "--since", "2024-03-09")


def test_a_day_after_the_last_transaction():
    assert words("monthly", "--since", "2025-01-01") == [["No", "transactions."]]
