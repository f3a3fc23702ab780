import hashlib
from pathlib import Path

from ledger import journal


def entries():
    parsed = journal.parse(Path("books/2023.journal").read_text(encoding="utf-8-sig"))
    return [(str(e.day), e.payee, sorted((p.account, p.amount) for p in e.postings)) for e in parsed]


def is_the_payment(entry):
    return entry[0].startswith("2023-08") and entry[1] == "Hillside Dental"


def test_the_payment_is_corrected():
    assert list(filter(is_the_payment, entries())) == [
        ("2023-08-17", "Hillside Dental", [("assets:checking", -18400), ("expenses:health", 18400)])
    ]


def test_every_other_transaction_is_as_it_was():
    others = [entry for entry in entries() if not is_the_payment(entry)]
    assert hashlib.sha256(repr(others).encode()).hexdigest()[:16] == "13f52eb6173f7514"
