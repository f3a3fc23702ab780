import sqlite3
from contextlib import closing

import pytest

# The task's setup makes accounts 1 to 60 and orders 1 to 150. These accounts are merged into older ones.
MERGED_INTO = {3: 41, 52: 41, 47: 8, 20: 58}
KEPT = [n for n in range(1, 61) if n not in MERGED_INTO]
ADDRESS_OF = {41: 3, 58: 20}


@pytest.fixture
def db():
    with closing(sqlite3.connect("var/shop.db")) as connection:
        yield connection


def test_the_migration_has_finished(db):
    assert db.execute("PRAGMA user_version").fetchone() == (3,)
    with pytest.raises(sqlite3.IntegrityError, match="UNIQUE"):
        db.execute("INSERT INTO customers (email, joined) VALUES (' Customer1@example.org', '2025-01-01')")


def test_the_oldest_account_is_kept(db):
    rows = db.execute("SELECT id, email, wants_news FROM customers ORDER BY id").fetchall()
    assert rows == [(n, f"customer{ADDRESS_OF.get(n, n)}@example.org", n % 2) for n in KEPT]


def test_credit_is_added_up(db):
    credit = dict.fromkeys(KEPT, 0)
    for n in range(1, 61):
        credit[MERGED_INTO.get(n, n)] += n % 7 * 100
    assert dict(db.execute("SELECT id, credit FROM customers")) == credit


def test_orders_are_moved(db):
    owners = {n: n % 60 + 1 for n in range(1, 151)}
    rows = db.execute("SELECT number, customer_id, total FROM orders ORDER BY number").fetchall()
    assert rows == [(n, MERGED_INTO.get(owner, owner), 1000 + n * 13) for n, owner in owners.items()]


def test_subscribers_are_the_kept_accounts_that_want_news(db):
    assert sorted(db.execute("SELECT customer_id FROM subscribers")) == [(n,) for n in KEPT if n % 2]
