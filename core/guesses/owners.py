"""Find the column that says whose each row is: a customer, a patient or an account."""

import re
from collections.abc import Iterable

import numpy as np

from ..arrays import Integers
from ..dataset.columns import name_words, owner_codes
from ..reading.table import Table
from .identifiers import is_named_as_identifier

_PEOPLE = {
    *("customer", "cust", "client", "patient", "subject", "subj", "user", "member", "person", "individual"),
    *("participant", "respondent", "borrower", "obligor", "applicant", "subscriber", "policyholder", "donor"),
    *("cardholder", "student", "visitor", "buyer", "mrn", "ssn", "username", "email"),
    *("kunde", "kunden", "cliente", "paciente", "pid"),
}
_LIKE_PEOPLE = {"account", "acct", "household", "employee", "player", "speaker", "driver", "company", "firm"}
# Alone, these head amounts and kinds too: "loan" may be its size.
_NUMBERED = {"loan", "card", "policy", "contract", "device", "family", "machine", "phone", "cc", "pat"}
# A model meets the same ones again when it is in use, so they need not be held out.
_KINDS = {
    *("store", "shop", "branch", "product", "item", "sku", "category", "type", "class", "brand", "channel"),
    *("region", "country", "state", "city", "district", "area", "zone", "zip", "location", "department"),
    *("campaign", "plan", "segment", "status", "source", "merchant", "day", "week", "month", "date", "time"),
    *("model", "run", "fold", "batch"),
}
_ID_WORDS = {"id", "ids", "uid", "uuid", "guid", "identifier", "no", "nr", "nbr", "num", "number", "key"}
_ID_WORDS |= {"code", "ref", "reference", "name", "hash", "nummer", "sk", "idx", "token", "email"}
_ID_WORDS |= {"anon", "hashed", "unique"}
_RUN_TOGETHER = re.compile(f"({'|'.join(_PEOPLE | _LIKE_PEOPLE | _NUMBERED)})({'|'.join(_ID_WORDS)})")
_FEWEST_NUMBERED, _FEWEST = 5, 21


def repeating_identifiers(table: Table, columns: Iterable[str], rows: Integers) -> list[str]:
    """Those of `columns` that identify someone who has several rows: people first, then the coarsest."""
    found = {}
    for name in columns:
        if (named := _rank_by_name(name)) and _may_identify(table, name):
            rank, fewest = named
            codes = owner_codes(table.frame[name])[rows]
            sizes = np.bincount(codes[codes >= 0], minlength=1)
            if sizes.max() > 1 and (distinct := np.count_nonzero(sizes)) >= fewest:
                found[name] = (rank, distinct)
    return sorted(found, key=found.__getitem__)


def _rank_by_name(name: str) -> tuple[int, int] | None:
    """How surely the name is a person's identifier (0 is surest), and the fewest values that bear it out."""
    words, is_identifier = name_words(name), is_named_as_identifier(name)
    if words and (parts := _RUN_TOGETHER.fullmatch(words[-1])):  # as in CUSTNO
        words[-1:] = parts.groups()
    nouns = [word for word in words if word not in _ID_WORDS] or words[-1:]
    if is_identifier and nouns == words:
        nouns[-1] = nouns[-1].removesuffix("id")
    is_numbered = is_identifier or bool(_ID_WORDS.intersection(words[-1:]))
    noun = nouns[-1] if nouns and (is_numbered or len(words) == 1) else ""
    if noun in _PEOPLE | _LIKE_PEOPLE or (is_numbered and noun in _NUMBERED):
        is_sure = is_identifier or noun in ("patient", "participant")
        return int(noun not in _PEOPLE), _FEWEST_NUMBERED if is_sure else _FEWEST
    return (2, _FEWEST) if is_identifier and noun not in _KINDS else None


def _may_identify(table: Table, name: str) -> bool:
    if table.rules[name].kind != "number":
        return table.rules[name].kind == "category"
    values = table.frame[name].to_numpy()
    # Sorting is much quicker than hashing for the usual identifier, which never repeats.
    ordered = np.sort(values)
    return not (values > np.floor(values)).any() and bool((ordered[1:] == ordered[:-1]).any())
