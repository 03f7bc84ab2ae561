"""A step's maths: a formula, and the lines that lead to it. web/folds.js reveals them one by one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from latex2mathml.converter import convert

SLOT = re.compile(r"\$(\w+)")
# The first makes the slots. The others give a browser the spacing that TeX would.
RESPELLINGS = {
    r"<mtext>@(\w+)</mtext>": r'<mn data-number="\1"></mn>',
    r"<mtext>(.*?)</mtext>": r"<mi>\1</mi>",
    r"<mi>(log|exp)</mi>": r'<mo lspace="0.1em" rspace="0.17em">\1</mo>',
    r"(?<=&#x0003D;</mo>)<mo>(?=&#x02212;)": '<mo form="prefix">',
    r"<mo[^>]*>(?=&#x0007C;)": '<mo stretchy="false" lspace="0.05em" rspace="0.05em">',
}


@dataclass(frozen=True)
class Line:
    why: str
    formula: str  # LaTeX
    live: str = ""  # LaTeX, in which $name stands for one of the frame's `numbers`


@dataclass(frozen=True)
class Derivation:
    title: str
    formula: str
    lines: Sequence[Line]

    def typeset(self) -> dict[str, Any]:
        lines = [
            {"why": line.why, "formula": mathml(line.formula), "live": line.live and mathml(line.live)}
            for line in self.lines
        ]
        return {"title": self.title, "formula": mathml(self.formula), "lines": lines}


def mathml(latex: str) -> str:
    markup = convert(SLOT.sub(r"\\text{@\1}", latex), display="block")
    for pattern, replacement in RESPELLINGS.items():
        markup = re.sub(pattern, replacement, markup)
    return markup
