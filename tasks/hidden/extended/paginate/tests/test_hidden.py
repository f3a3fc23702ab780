import pytest

from sitegen.pagination import paginate


def test_pages_link_to_their_neighbours():
    assert paginate(list("abcde"), 2) == [
        {"number": 1, "url": "/", "items": ["a", "b"], "previous": None, "next": "/page/2/"},
        {"number": 2, "url": "/page/2/", "items": ["c", "d"], "previous": "/", "next": "/page/3/"},
        {"number": 3, "url": "/page/3/", "items": ["e"], "previous": "/page/2/", "next": None},
    ]


def test_a_full_last_page_is_not_followed_by_an_empty_one():
    assert [page["next"] for page in paginate([1, 2, 3, 4], 2)] == ["/page/2/", None]


def test_no_items_give_one_page():
    assert paginate([], 3) == [{"number": 1, "url": "/", "items": [], "previous": None, "next": None}]


@pytest.mark.parametrize("items", [[], [1]], ids=["empty", "one"])
def test_a_page_holds_at_least_one_item(items):
    with pytest.raises(ValueError):
        paginate(items, 0)


def test_the_list_is_left_alone():
    items = [3, 1, 2]
    paginate(items, 2)
    assert items == [3, 1, 2]
