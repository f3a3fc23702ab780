import re
from pathlib import Path

import pytest

from ledger.errors import LedgerError
from ledger.money import parse_amount


@pytest.mark.parametrize(("text", "cents"), [("$4.20", 420), ("-$4", -400), ("(7.5)", -750), ("($3.50)", -350)])
def test_both_spellings_are_read(text, cents):
    assert parse_amount(text) == cents


@pytest.mark.parametrize("text", ["(7.50", "7.50)", "$"])
def test_what_both_sides_refused_is_still_refused(text):
    with pytest.raises(LedgerError):
        parse_amount(text)


def test_both_spellings_are_documented():
    text = Path("docs/journal-format.md").read_text(encoding="utf-8")
    assert re.search(r"\$|dollar", text, re.IGNORECASE)
    assert re.search(r"\(\$?[\d.,]+\)|bracket|parenthes", text, re.IGNORECASE)
