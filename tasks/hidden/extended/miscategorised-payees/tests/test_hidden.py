import pytest

from ledger import bank, journal

UNDONE = {
    "SHELL ENERGY DD": "expenses:home:energy",
    "SHELL STATION 77": "expenses:car:fuel",
    "METRO MARKET 12": "expenses:food:groceries",
    "METRO TICKET": "expenses:travel",
    "CITY PARKING": "expenses:car:parking",
    "WATER PARK": "expenses:leisure",
    "HIGH ST CHEMIST": "expenses:health",
}
KEPT = {
    "VETERINARY CLINIC": "expenses:pets",
    "ROXY CINEMA": "expenses:culture",
    "OLD BAKERY": "expenses:unsorted",
    "RAILWAY ARMS": "expenses:food:dining",
    "NORTHERN RAIL": "expenses:travel",
    "EASY GYM": "expenses:health",
}


def account(payee):
    (entry,) = journal.parse(bank.to_journal(f"Date,Description,Amount\n2024-04-02,{payee},-1\n"))
    return entry.postings[0].account


@pytest.mark.parametrize("payee", UNDONE)
def test_the_commit_is_undone(payee):
    assert account(payee) == UNDONE[payee]


@pytest.mark.parametrize("payee", KEPT)
def test_the_other_changes_are_kept(payee):
    assert account(payee) == KEPT[payee]
