"""What an option is, and how its value is read as people type it: in a command, a form or a link."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, get_type_hints

from numpy.typing import ArrayLike

from .messages import InputError, Note
from .scoring.bands import MOST_BANDS
from .scoring.choosing.limits import Capacity
from .scoring.costs import Costs, Price, Scaled
from .scoring.multiclass import CostMatrix
from .scoring.sweep import OUTCOMES
from .wording import exact

THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
DECIMAL_COMMA = re.compile(r"-?\d*,\d+")
_NUMBER = r"[$€£]?\d[\d,.]*(?:[eE][+-]?\d+|%)?|\.\d+"
_FACTOR, _PLUS = rf"(?P<factor>-?(?:{_NUMBER}))", rf"(?:\s*(?P<plus>[+-]\s*(?:{_NUMBER})))?"
_COLUMN = r"(?P<column>[^*\s](?:[^*]{0,200}?[^*\s])??)"
EXPRESSIONS = [
    re.compile(form)
    for form in (
        rf"{_COLUMN}\s*\*\s*{_FACTOR}{_PLUS}",
        rf"(?P<plus>-?(?:{_NUMBER}))\s*\+\s*(?:{_FACTOR}\s*\*\s*)?{_COLUMN}",
        rf"(?:{_FACTOR}\s*\*\s*)?{_COLUMN}{_PLUS}",
    )
]
LARGEST = 1e300  # sums of a few such numbers stay finite
CURRENCY = re.compile(r"^(-?)[$€£]\s*")


# The types of Python's keywords.
Names = str | Sequence[str]
Pairs = Mapping[Any, Any] | Sequence[str]
Share = float | str
Column = str | ArrayLike  # an array only beside arrays of labels and scores
Values = dict[str, Any]  # options' values, by the options' names
OF_A_KIND = "objective.settings"  # the path of each option that a kind of rule declares


@dataclass(frozen=True)
class Option:
    path: str  # where its value is kept in a StudyConfig; empty where it says how to read the file
    # Its value in the help: empty for a switch, "..." where it may be repeated, COLUMN where it names one.
    usage: str
    parse: Callable[[Any], Any]
    help: str
    needs: tuple[str, ...] = ()  # it has no effect until one of these options is set
    # What its column holds. Categories are kept beside the scores, where a rule can read them.
    holds: Literal["numbers", "categories"] | None = None

    @property
    def is_repeatable(self) -> bool:
        return self.usage.endswith("...")

    @property
    def unset(self) -> Any:
        """The value of an option of a kind of rule that is not given."""
        if self.is_repeatable:
            return ()
        return None if self.usage else False


def options_in(section: Any) -> dict[str, Option]:
    """The options that a TypedDict declares, each as `Annotated[type, Option(...)]`."""
    return {name: hint.__metadata__[0] for name, hint in get_type_hints(section, include_extras=True).items()}


@dataclass
class OptionChange:
    """A change of options while it is worked out: `named` are those given, and `new` is edited in place."""

    named: Values
    old: Values
    new: Values
    defaults: Values
    notes: list[Note] = field(default_factory=list)

    def is_set(self, name: str) -> bool:
        """Whether this change gives the option a value other than its default."""
        return name in self.named and self.named[name] != self.defaults[name]

    def has_changed(self, *names: str) -> bool:
        return any(self.new[name] != self.old[name] for name in names)

    def clear(self, *names: str) -> None:
        """Gives these options their defaults, unless the change names them."""
        self.new |= {name: self.defaults[name] for name in names if name not in self.named}

    def clear_cuts(self, cuts: Sequence[str], why: str) -> None:
        """Clears cut-offs that were fixed by hand, and says so."""
        lost = [name for name in cuts if name not in self.named and self.new[name] != self.defaults[name]]
        if lost:
            self.notes.append(threshold_note(self.new["threshold"] if lost == ["threshold"] else None, why))
        self.clear(*cuts)


def threshold_note(threshold: float | None, why: str) -> Note:
    """`threshold` is None where the cut-offs are several, or those of segments."""
    what = (
        "The thresholds set by hand give"
        if threshold is None
        else f"The fixed threshold of {exact(threshold)} gives"
    )
    return Note("threshold-cleared", f"{what} way to the goal, since {why}.")


def number(typed: Any) -> float:
    text = CURRENCY.sub(r"\1", str(typed).strip().replace("−", "-"))
    digits = text.removesuffix("%").strip()
    if THOUSANDS.fullmatch(digits):
        digits = digits.replace(",", "")
    elif DECIMAL_COMMA.fullmatch(digits):
        digits = digits.replace(",", ".")
    try:
        value = float(Decimal(digits).scaleb(-2)) if text.endswith("%") else float(digits)
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f'"{typed}" is not a number.')
    if abs(value) > LARGEST:
        raise InputError(f"{value:g} is too large. Give a number within ±{LARGEST:g}.", code="too-large")
    return value


def whole(typed: Any) -> int:
    if not (value := number(typed)).is_integer():
        raise InputError(f'"{typed}" is not a whole number.')
    return int(value)


def seed(typed: Any) -> int:
    if not 0 <= (value := whole(typed)) < 2**32:
        raise InputError("The seed must be a whole number from 0 to 4,294,967,295.")
    return value


def held_out_share(typed: Any) -> float:
    if (value := number(typed)) and not 0.01 <= value <= 0.9:
        raise InputError("The share of test rows is 0, or from 1% to 90%, such as 0.3 or 30%.")
    return value


def switch(typed: Any) -> bool:
    return typed.lower() not in ("0", "false", "no") if isinstance(typed, str) else bool(typed)


def one_of(choices: Sequence[str], what: str) -> Callable[[Any], str]:
    def parse(typed: Any) -> str:
        if typed not in choices:
            raise InputError(f'"{typed}" is not a known {what}. Choose from: {", ".join(choices)}.')
        return str(typed)

    return parse


def some_of(choices: Sequence[str], what: str) -> Callable[[Any], tuple[str, ...]]:
    return lambda typed: tuple(dict.fromkeys(map(one_of(choices, what), names(typed))))


def bands(typed: Any) -> int | tuple[float, ...]:
    """A count, or edges. A lone whole number is a count, so a lone edge is written with a comma after it."""
    is_list = "," in typed if isinstance(typed, str) else isinstance(typed, Iterable)
    entries = typed.strip(", ").split(",") if isinstance(typed, str) else _entries(typed)
    edges = sorted(set(map(number, entries)))
    if not 0 < len(edges) < MOST_BANDS:
        raise InputError(f"Give from 1 to {MOST_BANDS - 1} edges.")
    if is_list or not edges[0].is_integer():
        return tuple(edges)
    if not 1 <= edges[0] <= MOST_BANDS:
        raise InputError(f'There can be 1 to {MOST_BANDS} bands. For one edge there, write "{typed},".')
    return int(edges[0])


def edge_pairs(typed: Any) -> tuple[tuple[str, str], ...]:
    """For each column, its edges in order, as in ("age", "25,60")."""
    found: dict[str, str] = {}
    for column, edges in pair_list(typed):
        found[column] = found.get(column, "") + f"{edges},"
    return tuple((column, ",".join(map(exact, _entries(bands(edges))))) for column, edges in found.items())


def share_range(typed: Any) -> tuple[float, ...]:
    entries = re.split(r",|\bto\b", typed.strip(", ")) if isinstance(typed, str) else _entries(typed)
    ends = tuple(map(number, entries))
    if ends and not (len(ends) == 2 and 0 <= ends[0] < ends[1] < 1):
        raise InputError("Give a low and a high risk, from 0 to under 100%, as in 5%,30% or 0.05,0.3.")
    return ends


def _entries(typed: Any) -> list[Any]:
    if isinstance(typed, Mapping):
        return list(typed.items())
    return list(typed) if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]


def names(typed: Any) -> tuple[str, ...]:
    return tuple(map(str, _entries(typed)))


def capacity(typed: Any) -> Capacity:
    """500 is a count; 5% and 0.05 are shares."""
    value = number(typed)
    return Capacity(value, str(typed).strip().endswith("%") or 0 < value < 1)


def number_or_name(typed: Any) -> float | str:
    try:
        return number(typed)
    except InputError as error:
        if error.code == "too-large":
            raise
        return str(typed).strip()


@dataclass(frozen=True)
class ColumnCutOff:
    """A rule such as "old_score<=630"."""

    column: str
    sign: str  # <, <=, >= or >
    value: float

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{exact(self.value)}"

    @property
    def is_low(self) -> bool:
        return self.sign.startswith("<")

    @property
    def threshold(self) -> float:
        """The last value that is flagged."""
        beyond = -math.inf if self.is_low else math.inf
        return self.value if "=" in self.sign else math.nextafter(self.value, beyond)


def as_cut_off(typed: Any, columns: Collection[str]) -> Any:
    """Text such as "age>=65" as a cut-off, unless a column has that name. Anything else is unchanged."""
    if not isinstance(typed, str) or typed.casefold() in map(str.casefold, columns):
        return typed
    found = re.fullmatch(r"(.+)([<>]=?)([^<>]+)", typed.replace("≤", "<=").replace("≥", ">="))
    try:
        return ColumnCutOff(found[1].strip(), found[2], number(found[3])) if found else typed
    except InputError as error:
        raise InputError(f"{error.text} A cut-off is written as in old_score<=630.", "current") from None


def cost(typed: Any) -> Price:
    """Text that is no number may be a column or an expression, which only the table can tell."""
    return Scaled(**typed) if isinstance(typed, Mapping) else number_or_name(typed)


def expression(text: str) -> Scaled | None:
    """A number times a column, plus a number. It is matched, and never evaluated."""
    text = re.sub(r"^-\s*(?=[^\W\d][^*]*$)", "-1*", text.replace("−", "-").replace("×", "*"))
    for form in EXPRESSIONS:
        if found := form.fullmatch(text):
            factor, plus = (found[part] and re.sub(r"[\s+]", "", found[part]) for part in ("factor", "plus"))
            return Scaled(number(factor or 1), found["column"], number(plus or 0))
    return None


def costs(typed: Any) -> Costs:
    # A comma starts a new outcome only before its name, so "fn=1,000" and names with commas stay whole.
    entries = [
        part
        for entry in _entries(typed)
        for part in (re.split(r",\s*(?=\w+\s*=)", entry) if isinstance(entry, str) else [entry])
    ]
    named = _once((outcome.lower(), cost(value)) for outcome, value in map(_pair, entries))
    if unknown := set(named) - set(OUTCOMES):
        raise InputError(
            f'"{min(unknown)}" is not an outcome. Costs are for tp, fp, fn and tn, as in fn=5,fp=1.'
        )
    return Costs(**named)


def class_costs(typed: Any) -> CostMatrix | str:
    """A preset's name, rows such as "0,1,4;2,0,1;8,2,0", or nested sequences."""
    if isinstance(typed, str) and typed in ("equal", "distance"):
        return typed
    rows = [row.split(",") for row in typed.split(";")] if isinstance(typed, str) else typed
    if not (isinstance(rows, Iterable) and all(isinstance(row, Iterable) for row in rows)):
        raise InputError("The class costs are equal, distance, or a row of costs for each class.")
    return tuple(tuple(map(number, row)) for row in rows)


def _pair(entry: Any, *, at_last: bool = False) -> tuple[str, Any]:
    if isinstance(entry, list | tuple) and len(entry) == 2:
        return str(entry[0]), entry[1]
    name, equals, value = str(entry).rpartition("=") if at_last else str(entry).partition("=")
    if not (equals and name.strip() and value.strip()):
        raise InputError(f'This takes NAME=VALUE; it was given "{entry}".')
    return name.strip(), value.strip()


def _once(entries: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in entries:
        if found.setdefault(name, value) != value:
            raise InputError(f'"{name}" is given twice, with different values. Keep one.')
    return found


def pair_list(typed: Any) -> tuple[tuple[str, str], ...]:
    """From a mapping, whose values may be lists, or from texts like NAME=VALUE."""
    found = (_pair(entry, at_last=True) for entry in _entries(typed))
    return tuple((name, value) for name, values in found for value in names(values))


def pairs(typed: Any) -> tuple[tuple[str, str], ...]:
    return tuple(_once(pair_list(typed)).items())


def number_pairs(typed: Any) -> tuple[tuple[str, float], ...]:
    return tuple((name, number(value)) for name, value in pairs(typed))


def directions(typed: Any) -> tuple[tuple[str, str], ...]:
    return tuple((column, one_of(("low", "high"), "end")(end.lower())) for column, end in pairs(typed))


def parameters(typed: Any) -> tuple[tuple[str, Any], ...]:
    """NAME=VALUE pairs with their values unread, since only a ModelSpec knows each one's type."""
    return tuple(_once(map(_pair, _entries(typed))).items())
