import gridfmt
import pytest

from ledger.cli import main

OUTPUT = {
    "balance --since 2024-03-01": """\
Account                  Balance
-----------------------  -------
assets:checking          -100.00
expenses:food:groceries    88.10
expenses:home:cleaning     11.90
""",
    "register expenses:food": """\
Date        Payee                     Amount   Total
----------  ------------------------  ------  ------
2024-01-05  Corner Grocer             123.40  123.40
2024-02-14  Trattoria on the Old ...   64.00  187.40
2024-03-09  Corner Grocer              88.10  275.50
""",
    "monthly": """\
Month       Spent
-------  --------
2024-01  1,023.40
2024-02    964.00
2024-03    100.00
-------  --------
Average    695.80
""",
    "budget expenses:food=50 expenses:home=900": """\
Category         Budget     Spent    Over
-------------  --------  --------  ------
expenses:food    150.00    275.50  125.50
expenses:home  2,700.00  1,811.90
""",
}


@pytest.mark.parametrize("line", OUTPUT)
def test_the_new_library_draws_the_same_table(line, capsys, monkeypatch):
    drawn, lines = [], gridfmt.Table.lines
    monkeypatch.setattr(gridfmt.Table, "lines", lambda table: drawn.append(table) or lines(table))
    command, *args = line.split()
    main([command, "examples/household.journal", *args])
    assert capsys.readouterr().out == OUTPUT[line]
    assert drawn
