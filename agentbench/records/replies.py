"""A reply's text, apart from the thinking that a model wrote into it."""

import re

_NAMES = "(?:seed:)?think|thinking|thought|reasoning"
_TAG = re.compile(
    rf"(?P<open><(?:{_NAMES})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis<\|message\|>)"
    rf"|</(?:{_NAMES})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>",
    re.IGNORECASE,
)
_QUOTES = ("`", '"', "'")


def without_thinking(reply: str) -> str:
    """What the model said aloud. An unclosed block is thinking to the end.

    Some chat templates open the block themselves, so a lone closing tag makes thinking of all before it.
    A tag in quotes or backticks is being talked about, and stays.
    """
    said: list[str] = []
    start, thinking, quoted_block = 0, False, False
    for tag in _TAG.finditer(reply):
        after_quote = reply.endswith(_QUOTES, 0, tag.start())
        before_quote = reply.startswith(_QUOTES, tag.end())
        in_code = reply.endswith("`", 0, tag.start()) and reply.startswith("`", tag.end())
        if tag["open"]:
            quoted_block = after_quote
            if not thinking and not after_quote:
                said.append(reply[start : tag.start()])
                thinking = True
        elif in_code or (before_quote and not thinking and (after_quote or quoted_block)):
            quoted_block = False
        else:
            if not thinking:
                said.clear()
            start, thinking, quoted_block = tag.end(), False, False
    if not thinking:
        said.append(reply[start:])
    return "".join(said).strip()
