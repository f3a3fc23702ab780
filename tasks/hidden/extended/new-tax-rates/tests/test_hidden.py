import re
import runpy
from pathlib import Path

from shop import tax


def lines(path):
    return [line.strip() for line in Path(path).read_text(encoding="utf-8").splitlines() if line.strip()]


def test_the_rates_apply():
    assert [tax.on(10000, "PT", name) for name in ("standard", "reduced")] == [2300, 600]
    assert [tax.on(10000, "FI", name) for name in ("standard", "reduced")] == [2550, 1400]


def test_the_table_is_in_order():
    assert [line[:2] for line in lines("data/tax_rates.csv")[1:]] == "AT DE FI FR IE NL PT SE US".split()


def test_the_module_is_what_the_script_makes():
    before = lines("src/shop/tax_rates.py")
    runpy.run_path("scripts/generate_tax_rates.py")
    assert lines("src/shop/tax_rates.py") == before


def test_both_countries_are_added_to_the_log():
    *earlier, first, second = lines("docs/tax-log.md")
    assert len(earlier) == 9
    assert "- FI: standard 24%, reduced 14%" in earlier
    finland, portugal = sorted([first, second])
    assert re.match(r"- FI: standard 25\.50?%, reduced 14(\.0+)?%", finland)
    assert re.match(r"- PT: standard 23(\.0+)?%, reduced 6(\.0+)?%", portugal)
