"""Keeps right-to-left names, such as Hebrew ones, from drawing the numbers beside them into their order."""

import re

# Hebrew, Arabic and their neighbours, and the controls that change the direction.
RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u202a-\u202e\u2066-\u2069]"
# A name in quotes, or else a run of right-to-left words.
NAME = re.compile(f"(?<=“)[^“”]*+(?=”)|{RIGHT_TO_LEFT}++(?:[ _/-]++{RIGHT_TO_LEFT}++)*+")
TEXT_NODE = re.compile(r"(?<=>)[^<>]++(?=<)")


def with_names_isolated(html: str) -> str:
    """Escaped HTML that holds no script, with each such name in a <bdi> element."""

    def isolated(name: re.Match[str]) -> str:
        return f"<bdi>{name[0]}</bdi>" if re.search(RIGHT_TO_LEFT, name[0]) else name[0]

    return TEXT_NODE.sub(lambda text: NAME.sub(isolated, text[0]), html)
