"""Look up the text of some items in the files. It is read only for the items that are shown."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.cli.items import Texts
from kappa_expectations.engines.files import FileSource
from kappa_expectations.io.reader import as_text
from kappa_expectations.model.keys import as_keys
from kappa_expectations.model.layouts import Join, Layout, Wide
from kappa_expectations.model.wording import quoted


def with_texts(results: list[dict[str, Any]], texts: Texts | None) -> list[dict[str, Any]]:
    """Copies for the local page, with the text of each listed item, from one look at the files."""
    listed = [each["result"].get("unexpected_index_list", ()) for each in results]
    if not texts or not any(listed):
        return results
    [names, *_] = filter(None, (r["result"].get("unexpected_index_column_names") for r in results))
    ids = {name: [record[name] for records in listed for record in records] for name in names}
    found = iter(texts(pa.table(ids)))
    return [
        {**each, "texts": [next(found) for _ in records]}
        for each, records in zip(results, listed, strict=True)
    ]


def texts_in(source: FileSource, layout: Layout, column: str) -> Texts:
    """An item's text is the first that any row with its id has.

    With a column per rater each row is an item, so an id that has several texts gets none.
    """
    holders = [at for at, file in enumerate(source.files) if column in file.names]
    if not holders:
        raise CouldNotRun(f"--text names {quoted(column)}, and no file has that column")

    def rows(at: int, id_columns: Sequence[str]) -> Iterator[tuple[pa.Array, pa.Array]]:
        file, n_rows = source.files[at], 0
        keys = layout.feeds[at].keys if isinstance(layout, Join) else id_columns
        if set(keys) <= set(file.names):
            for table in file.tables([*keys, column, *(() if at else source.keep.columns)], ()):
                kept = table if at else source.keep(table)
                yield _as_one_key(kept.select(keys)), kept[column]
        else:
            for table in file.tables([column], ()):
                numbers, n_rows = np.arange(n_rows, n_rows + len(table)) + 1, n_rows + len(table)
                yield _as_one_key(pa.table({"row": numbers})), table[column]

    def look_up(ids: pa.Table) -> list[str | None]:
        wanted = _as_one_key(ids)
        found: dict[str, str | None] = {}
        for at in holders:
            for key, cells in rows(at, ids.column_names):
                kept = pa.table({"key": key, "text": cells}).filter(pc.is_in(key, wanted))
                for own, text in zip(*kept.to_pydict().values(), strict=True):
                    if text := as_text(text):
                        is_another = found.setdefault(own, text) != text
                        if is_another and isinstance(layout, Wide):
                            found[own] = None
        return [found.get(own) for own in wanted.to_pylist()]

    return look_up


def _as_one_key(ids: pa.Table) -> pa.Array:
    parts = [as_keys(name, ids[name]).cast(pa.string()) for name in ids.column_names]
    return pc.binary_join_element_wise(*parts, "\x1f")
