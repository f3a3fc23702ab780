from hidden_probe import tags_shown


def test_own_tags_stay_on_their_page():
    assert tags_shown(["all"], {"a": "x, all", "b": "y"}) == {"a": "all, x", "b": "all, y"}


def test_a_folder_tags_only_its_own_pages():
    shown = tags_shown(["all"], {"news/a": "", "news/b": "news, z", "top": ""})
    assert shown == {"news/a": "all, news", "news/b": "all, news, z", "top": "all"}


def test_nothing_carries_over_to_the_next_site():
    tags_shown(["first"], {"old/a": "x"})
    tags_shown([], {"older/a": ""})
    assert tags_shown([], {"b": ""}) == {"b": ""}
