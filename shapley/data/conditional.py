"""The game of conditional means: v(S) is the mean output of the rows that agree with one on S."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from shapley.data.columns import Cells, Column, Observations, encoded, from_file, from_python
from shapley.data.explanation import Explanation
from shapley.data.features import EMPTY, Bins, Feature, Similar, by_bin, by_value, numbers_in
from shapley.data.means import FEATURES, Means
from shapley.data.missing import emptied
from shapley.errors import InputError, quoted
from shapley.files import storage
from shapley.files.numerals import exact_table
from shapley.files.sheet import position_of
from shapley.game import Game
from shapley.kernels.limbs import Array
from shapley.limits import Limit
from shapley.numbers import exact
from shapley.players import Roster
from shapley.progress import Progress, silent
from shapley.representations.dense import Dense
from shapley.wording import counted

Empty: TypeAlias = Literal["refuse", "keep", "drop"]

CATEGORIES = Limit(100_000, "different values in a feature that is not binned")


def explain(
    table: Any,
    output: Any,
    row: int,
    *,
    features: Iterable[Any] | None = None,
    drop: Iterable[Any] = (),
    bins: Mapping[Any, Bins] | None = None,
    empty: Empty = "refuse",
    missing: Iterable[Any] | None = None,
    similar: Similar = "refuse",
    progress: Progress = silent,
) -> Explanation:
    """The game of conditional means for one row of a table, and its Shapley value.

    A coalition of features is worth the mean output of the rows that agree with that row on them.

    Args:
        table: A CSV file, a data frame, a mapping of columns, or a list of rows.
        output: A column's name, a number for each row, or a function to call on each row.
        row: The row to explain, counted from 1.
        features: The columns to use. By default, all but the output.
        drop: Columns to leave out.
        bins: For a column of numbers, how many bins to group them in, or the edges of the bins.
        empty: Whether to "refuse" an empty feature, "keep" it as a value, or "drop" its row.
        missing: The values that stand for an empty cell. By default NA, NaN, null and the like.
        similar: Whether to "refuse" values such as Yes and yes, "merge" them, or "keep" both.
        progress: Is called with a short line about each stage of the work.

    >>> rows = [{"a": 0, "b": 0}, {"a": 0, "b": 1}, {"a": 1, "b": 0}, {"a": 1, "b": 1}]
    >>> explain(rows, lambda x: 8 * x["a"] * x["b"], row=4).payoffs
    Payoffs({'a': 3, 'b': 3}, baseline=2)
    """
    for name, given, kind in (("empty", empty, Empty), ("similar", similar, Similar)):
        if given not in get_args(kind):
            raise InputError(f"{name} is one of {', '.join(get_args(kind))}, not {quoted(given)}")
    markers = None if missing is None else _several(missing)
    in_file = isinstance(table, str | PathLike)
    with storage.about(table) if in_file else nullcontext():
        progress("reading the table")
        observed, output = from_file(table, output) if in_file else from_python(table, output)
        target = position_of(output, observed.names)
        binned = {position_of(name, observed.names): how for name, how in (bins or {}).items()}
        chosen, index = _chosen(observed, target, features, drop, binned)
        if unused := binned.keys() - chosen:
            name = observed.names[min(unused)]
            raise InputError(f"column {quoted(name)} is binned, but is no feature")
        *cells, outputs = observed.read([*chosen, target])
        found = _features(
            observed, dict(zip(chosen, cells, strict=True)), binned, markers, similar, progress
        )
        progress("averaging")
        column = encoded(observed.names[target], outputs, observed)
        assert column is not None
        if markers is not None:  # The usual markers are no numbers anyway.
            column = emptied(column, markers)[0]
        result = _explanation(found, column, row, empty, Path(table).name if in_file else "")
    notes = [f"Left out as an index, since it has no name: column {k + 1}." for k in index]
    return replace(result, notes=[*notes, *result.notes])


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _chosen(
    table: Observations, output: int, features: Any, drop: Any, binned: Collection[int]
) -> tuple[list[int], list[int]]:
    """The positions of the features, and of the columns that are left out as an index."""
    names = table.names

    def positions(given: Any) -> list[int]:
        return list(dict.fromkeys(position_of(name, names) for name in _several(given)))

    chosen = [k for k in range(len(names)) if k != output]
    if features is not None:
        chosen = positions(features)
    if output in chosen:
        raise InputError(f"column {quoted(names[output])} is the output, so it is no feature")
    dropped = positions(drop)
    chosen = [k for k in chosen if k not in dropped]
    index = [k for k in table.nameless if k in chosen and k not in binned and features is None]
    for k in index:
        if table.nameless.index(k) != k:  # An index comes before all the named columns.
            raise InputError(
                f"column {quoted(names[k])} has no name, and may be an index; name it, or leave "
                "it out (--drop COLUMN)"
            )
    chosen = [k for k in chosen if k not in index]
    FEATURES.enforce(len(chosen))
    if not chosen:
        raise InputError("no feature column is left")
    Roster.of(names[k] for k in chosen)  # A name unfit for a player is refused before the work.
    return chosen, index


def _features(
    table: Observations,
    columns: dict[int, Cells],
    bins: dict[int, Bins],
    markers: list[Any] | None,
    similar: Similar,
    progress: Progress,
) -> list[Feature]:
    features, unique = [], []
    for k, cells in columns.items():
        progress(f"comparing {table.names[k]}")
        column = encoded(table.names[k], cells, table, np.inf if k in bins else CATEGORIES.most)
        if column:
            column, found = emptied(column, markers)
            feature = by_bin(column, bins[k]) if k in bins else by_value(column, similar)
            features.append(feature._replace(markers=found))
        if not column or (k not in bins and features[-1].is_mostly_unique()):
            unique.append(table.names[k])
    if unique:
        noun = "columns" if len(unique) > 1 else "column"
        raise InputError(
            f"in {noun} {', '.join(map(quoted, unique))}, most values are "
            f"unique (or over {CATEGORIES.most:,} differ), which makes the means meaningless; "
            "drop an id (--drop COLUMN) and bin a measurement (--bin COLUMN)"
        )
    return features


def _explanation(
    features: list[Feature], output: Column, row: int, empty: Empty, source: str
) -> Explanation:
    rows = len(output.codes)
    if not isinstance(row, int | np.integer) or not 1 <= row <= rows:
        raise InputError(f"there is no row {quoted(row)}: the rows are counted from 1 to {rows:,}")
    numbers, entry = _outputs(output)
    kept = _complete(features, output, entry, empty)
    x = row - 1
    if not kept[x]:
        raise InputError(f"{output.table.place(x)}the row to explain has an empty cell")
    differences = np.zeros(rows, dtype=np.int64)
    for k, feature in enumerate(features):
        differences |= (feature.by_row != feature.by_row[x]).astype(np.int64) << k
    outputs = Dense(numbers.values[entry[kept]], numbers.denominator)
    means = Means.conditional(outputs, differences[kept], len(features))
    notes = [note for feature in features for note in feature.notes]
    notes += [f"In {f.name}, {_read_as_empty(f)}." for f in features if f.markers]
    if not kept.all():
        notes.append(f"Left out for an empty cell: {counted(int(rows - kept.sum()), 'row')}.")
    return Explanation(
        game=Game(Roster.of(feature.name for feature in features), means),
        counts=means.counts,
        row=int(row),
        instance={feature.name: feature.label(x) for feature in features},
        output_name=str(output.name),
        output=exact(numbers.values.item(entry[x])) / numbers.denominator,
        source=source,
        notes=notes,
    )


def _read_as_empty(feature: Feature) -> str:
    return (
        f"{' or '.join(map(quoted, feature.markers[:5]))} is read as an empty cell "
        "(--missing TEXT says which texts are, and --missing '' that none is)"
    )


def _outputs(output: Column) -> tuple[Dense, Array]:
    """The distinct outputs, and which of them each row has."""
    codes, entries = numbers_in(output)
    numbers = exact_table(entries, lambda k: output.place(codes[k]))
    if not numbers.is_rational:
        raise InputError(f"column {quoted(output.name)} must hold numbers, not symbols")
    entry = np.full(len(output.values), EMPTY)
    entry[codes] = range(len(codes))
    return numbers, entry[output.codes]


def _complete(features: list[Feature], output: Column, entry: Array, empty: Empty) -> Array:
    """Which rows take part."""
    gaps = [(output.name, entry == EMPTY, "leave such rows out (--empty drop)")]
    if empty != "keep":
        remedy = "treat empty as a value (--empty keep), or leave such rows out (--empty drop)"
        for feature in features:
            aside = f"; {_read_as_empty(feature)}" if feature.markers else ""
            gaps.append((feature.name, feature.by_row == EMPTY, remedy + aside))
    kept = np.ones(len(entry), dtype=bool)
    for name, gap, remedy in gaps:
        kept[gap] = False
        if empty == "refuse" and gap.any():
            raise InputError(
                f"{output.table.place(int(gap.argmax()))}column {quoted(name)} is empty or NA "
                f"({counted(int(gap.sum()), 'row')} in all); fill it in, or {remedy}"
            )
    return kept
