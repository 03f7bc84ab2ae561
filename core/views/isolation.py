"""Keeps a user's names from disturbing the HTML around them.

A right-to-left name, such as a Hebrew one, would draw the numbers beside it into its own order, and a very
long one would widen the page.
"""

import re

# Hebrew, Arabic and their neighbours, and the controls that change the direction.
RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u202a-\u202e\u2066-\u2069]"
IN_QUOTES = "(?<=“)[^“”]*+(?=”)"
WHOLE_TEXT = f"^{RIGHT_TO_LEFT}[^A-Za-z“”]*+$"  # such as a table's cell
RUN_OF_WORDS = f"{RIGHT_TO_LEFT}++(?:[ _/-]++{RIGHT_TO_LEFT}++)*+"
NAME = re.compile(f"{IN_QUOTES}|{WHOLE_TEXT}|{RUN_OF_WORDS}")
UNBROKEN = re.compile(r"(?:&#?\w+;|[^\s&]){1,30}+")  # an entity counts as one character
LONG_WORD = re.compile(r"\S{45,}")
TEXT_NODE = re.compile(r"(?<=>)[^<>]++(?=<)")


def with_names_isolated(html: str) -> str:
    """Escaped HTML that holds no script, with <bdi> around such names and <wbr> inside long words."""

    def isolated(name: re.Match[str]) -> str:
        return f"<bdi>{name[0]}</bdi>" if re.search(RIGHT_TO_LEFT, name[0]) else name[0]

    def breakable(word: re.Match[str]) -> str:
        return UNBROKEN.sub(r"\g<0><wbr>", word[0])

    html = TEXT_NODE.sub(lambda text: NAME.sub(isolated, text[0]), html)
    return TEXT_NODE.sub(lambda text: LONG_WORD.sub(breakable, text[0]), html)
