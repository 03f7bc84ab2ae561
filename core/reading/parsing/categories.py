"""Parse a column as categories, merging the spellings of each."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...messages import Note
from ...wording import quoted
from ..cells import MANY_IDENTIFIERS, Column, mask, matches
from ..spellings import WHOLE_NUMBER, category_key, fold_spelling


def read_categories(column: Column) -> tuple[pd.Categorical, list[Note]]:
    """The column as sorted categories, each in its commonest spelling, and a note on any merge."""
    distinct = column.distinct
    spellings, spelling_of = distinct.texts, np.arange(len(distinct.texts))
    if not pc.all(pc.string_is_ascii(spellings)).as_py():
        spellings = pc.utf8_normalize(spellings, "NFC")
    if not spellings.equals(distinct.cells):
        spellings, spelling_of = _encode(spellings)
    keys = _keys(spellings)
    commonest = np.arange(len(spellings))
    may_merge = not _one_to_one(spellings, keys)
    if may_merge or not len(spellings) == len(distinct.codes) > MANY_IDENTIFIERS:
        order = pc.sort_indices(spellings).to_numpy()
        spellings, keys, spelling_of = spellings.take(order), keys.take(order), _inverse(order)[spelling_of]
    if may_merge:
        key_of = _encode(keys)[1]
        ranked = np.lexsort((-np.bincount(spelling_of, weights=distinct.counts), key_of))
        commonest = ranked[np.searchsorted(key_of[ranked], key_of)]
    merged = commonest != np.arange(len(spellings))
    kept = ~merged & mask(pc.not_equal(spellings, ""))
    codes = np.where(kept, np.cumsum(kept, dtype=np.int32) - 1, -1)[commonest][spelling_of]
    values = pd.Categorical.from_codes(
        codes[distinct.codes], dtype=_dtype(spellings.filter(kept)), validate=False
    )
    if column.levels:
        rank = {category_key(level): place for place, level in enumerate(column.levels)}
        ordered = sorted(values.categories, key=lambda name: rank.get(category_key(name), len(rank)))
        values = values.reorder_categories(ordered, ordered=True)
    if not merged.any():
        return values, []
    example = int(merged.argmax())
    text = (
        f"In column {quoted(column.name)}, spellings of one value were merged, such as "
        f"{quoted(spellings[example].as_py())} into {quoted(spellings[commonest[example]].as_py())}."
    )
    return values, [Note("spellings-merged", text)]


def read_exact(column: Column, spellings: pa.Array) -> pd.Categorical:
    """The column as categories with no merging. `spellings` has one for each of its distinct cells."""
    distinct = pd.Categorical(pd.array(pc.if_else(column.distinct.blank, None, spellings), dtype="str"))
    return distinct[column.distinct.codes]


def _dtype(spellings: pa.Array) -> pd.CategoricalDtype:
    names = pd.Index(pd.array(spellings, dtype="str"))
    if len(names) <= MANY_IDENTIFIERS or not hasattr(pd.CategoricalDtype, "_from_fastpath"):
        return pd.CategoricalDtype(names)
    # The public way proves again that they are distinct, and keeps a Python object for each.
    return pd.CategoricalDtype._from_fastpath(names, ordered=False)


def _one_to_one(spellings: pa.Array, keys: pa.Array) -> bool:
    if keys.equals(spellings) or pc.ascii_upper(keys).equals(spellings):
        return True
    return len(keys.unique()) == len(keys)


def _encode(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    encoded = texts.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _inverse(order: np.ndarray) -> np.ndarray:
    inverse = np.empty(len(order), np.int32)
    inverse[order] = np.arange(len(order))
    return inverse


def _keys(texts: pa.Array) -> pa.Array:
    """`fold_spelling` for a whole array. Most cells need only lower case, which Arrow does quickly."""
    special = ~mask(pc.string_is_ascii(texts))
    ends_in_zero = mask(pc.ends_with(texts, "0"))
    special[ends_in_zero] |= matches(texts.filter(ends_in_zero), WHOLE_NUMBER)
    if not special.any():
        return pc.ascii_lower(texts)
    folded = pa.array([fold_spelling(text) for text in texts.filter(special).to_pylist()], texts.type)
    return pc.replace_with_mask(pc.ascii_lower(texts), pa.array(special), folded)
