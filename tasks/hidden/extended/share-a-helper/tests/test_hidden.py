import sys

import pytest

from ledger.cli import main

JOURNAL = """\
2024-01-05 Market
    expenses:food  1.00
    expenses:food:fruit  2.00
    expenses:foodbank  40.00
    assets:cash
"""
ENDINGS = {
    "accounts expenses:food": ["expenses:food", "expenses:food:fruit"],
    "register expenses:food": ["2.00", "3.00"],
    "budget expenses:food=9": ["9.00", "3.00"],
    "monthly": ["Average", "43.00"],
}


@pytest.mark.parametrize("line", ENDINGS)
def test_a_command_prints_the_same_through_the_shared_function(line, tmp_path, capsys):
    (tmp_path / "journal").write_text(JOURNAL)
    command, *args = line.split()
    called = set()
    sys.setprofile(lambda frame, *_: called.add((frame.f_globals.get("__name__"), frame.f_code.co_name)))
    try:
        main([command, str(tmp_path / "journal"), *args])
    finally:
        sys.setprofile(None)
    assert capsys.readouterr().out.split()[-2:] == ENDINGS[line]
    assert ("ledger.accounts", "is_under") in called
