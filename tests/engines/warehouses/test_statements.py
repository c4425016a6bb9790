"""Every plan's statements, as each warehouse's real dialect compiles them. None is sent to one."""

import importlib
import os
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.query.source import QuerySource
from kappa_expectations.model.layouts import Feed, Join, Long, ScoreRequest, Wide
from kappa_expectations.model.states import ScoreTally

pytestmark = pytest.mark.warehouse

PACKAGES = {
    "snowflake": "snowflake.sqlalchemy",
    "bigquery": "sqlalchemy_bigquery",
    "databricks": "databricks.sqlalchemy",
    "redshift": "sqlalchemy_redshift",
    "mssql": "sqlalchemy.dialects.mssql",
}
MISSING_SCORE = -987.125
N_ROWS = 2100


def require(module):
    load = importlib.import_module if os.environ.get("KX_REQUIRE_ALL") else pytest.importorskip
    return load(module)


def ratings(awkward, seed):
    """Labels that differ only in case, and raters who sometimes rate an item twice."""
    rng, row = np.random.default_rng(seed), np.arange(N_ROWS)
    return pd.DataFrame(
        {
            awkward: rng.choice(["buy", "BUY", "sell"], N_ROWS),
            "select": rng.choice(["buy", "Buy", None], N_ROWS),
            "Desk": np.where(row < N_ROWS // 2, "fx", "FX"),
            "Who": rng.choice(["ann", "Ann", "bo"], N_ROWS),
            "Code": [f"{'0' * seed}{at}" for at in row],
            "Sent": [f"2024-01-02T00:{at % 60:02}:{at // 60:02}+0{at % 3}:30" for at in row],
            "Id": row + 100 * seed,
            "Item": row // 3,
            "Stars": rng.choice([0.5, 1.0], N_ROWS),
            "X": np.where(row % 7, rng.normal(size=N_ROWS), MISSING_SCORE),
            "Y": rng.normal(size=N_ROWS),
            "Flag": rng.random(N_ROWS) < 0.5,
            "At": pd.Timestamp("2024-01-01") + pd.to_timedelta(row, "s"),
        }
    )


def feeds(key, *labels, order=None):
    return tuple(Feed(f"feed{at}", (key,), label, order) for at, label in enumerate(labels))


def layouts(awkward):
    scores = ScoreRequest(complete_items=True, missing=(MISSING_SCORE,), may_sum=True)
    return {
        "wide": Wide((awkward, "select"), segments=("Desk",)),
        "wide floats": Wide(("Stars", "Flag")),
        "sums": Wide(("X", "Y"), segments=("Desk",), scores=scores),
        "long": Long(("Item",), "Who", awkward, segments=("Desk",), order="At"),
        "long booleans": Long(("Item", "Desk"), "Who", "Flag"),
        "long floats": Long(("Item", "At"), "Who", "Stars"),
        "join": Join(feeds("Id", awkward, "select"), segments=("Desk",)),
        "join latest": Join(feeds("Item", "Flag", "Stars", order="At"), as_of="2024-01-01 00:20"),
        "join by text": Join(feeds("Item", "Flag", "Stars", order="Sent"), as_of="2024-01-01"),
        "join loosely": Join(feeds("Code", awkward, awkward)),
        "join on times": Join(feeds("Sent", "Flag", "Flag")),
    }


@pytest.fixture(scope="module", params=PACKAGES)
def ran(request):
    """Every layout, counted and itemised."""
    require(PACKAGES[request.param])
    exp = require("sqlglot.expressions")
    from kappa_expectations.engines.query.sql import SqlTable
    from tests.engines.warehouses import stand_in

    warehouse = stand_in.WAREHOUSES[request.param]
    connection = stand_in.StandIn(warehouse)
    frames = ratings(warehouse.name, 0), ratings(warehouse.name, 1)
    types = [stand_in.TEXT] * 6 + [stand_in.INTEGER] * 2 + [stand_in.FLOAT] * 3
    types += [stand_in.BOOLEAN, stand_in.TIME]
    batch, other = (connection.store(f"feed{at}", frames[at], types) for at in range(2))
    batch, other = SqlTable(connection, batch), SqlTable(connection, other)
    source, states = QuerySource(batch, (other,), batch), {}
    for name, layout in layouts(warehouse.name).items():
        states[name] = source.count(layout)
        list(source.itemise(layout, ["Code"], 2))
    connection.duckdb.close()

    def nodes(*kinds):
        return [node for each in connection.statements for node in each.tree.find_all(*kinds)]

    return SimpleNamespace(
        name=request.param,
        warehouse=warehouse,
        frames=frames,
        states=states,
        statements=connection.statements,
        nodes=nodes,
        exp=exp,
        collated=stand_in.collated,
    )


def only(*names):
    return pytest.mark.parametrize("ran", names, indirect=True)


def ancestors(node):
    while node := node.parent:
        yield node


def cells(column):
    values = [None if pd.isna(value) else value for value in column.values]
    return [values[code] for code in column.codes]


def totals(weights, *columns):
    counted = Counter()
    for weight, *pattern in zip(weights, *columns, strict=True):
        counted[tuple(pattern)] += weight
    return counted


def test_every_statement_is_a_query_of_bounded_size(ran):
    assert len(ran.statements) > 25
    for each in ran.statements:
        assert isinstance(each.tree, ran.exp.Select), each.sql
        assert each.tree.args.get("limit") or each.sql.endswith("WHERE 1 = 0"), each.sql


def test_text_is_only_read_under_the_exact_collation(ran):
    texts = set(ran.frames[0].columns[:6])
    read = [column for column in ran.nodes(ran.exp.Column) if column.name in texts]
    assert {column.name for column in read} == texts
    for column in read:
        collations = {found[1] for found in map(ran.collated, ancestors(column)) if found}
        assert collations == {ran.warehouse.collation}, column.parent_select.sql()


def test_names_are_quoted_in_the_warehouses_way(ran):
    assert any(ran.warehouse.quoted in each.sql for each in ran.statements)
    named = [each.this for each in ran.nodes(ran.exp.Column)]
    named = [name for name in named if name.name != ran.warehouse.collation]
    named += [alias.args["alias"] for alias in ran.nodes(ran.exp.Alias)]
    assert {name.name for name in named} >= set(ran.frames[0].columns)
    assert [name for name in named if not name.quoted] == []


def test_users_numbers_are_bound(ran):
    digits = str(MISSING_SCORE)
    assert any(digits in each.bound.values() for each in ran.statements)
    assert not any(digits.lstrip("-") in each.sql for each in ran.statements)
    # The centres of summed scores come from the data, and are fractions too.
    numbers = [float(each.name) for each in ran.nodes(ran.exp.Literal) if not each.is_string]
    assert all(number.is_integer() for number in numbers)


def test_wide_labels_that_differ_in_case_stay_apart(ran):
    layout = layouts(ran.warehouse.name)["wide"]
    found, expected = (
        totals(state.rows, *map(cells, state.columns.values()))
        for state in (ran.states["wide"], MemorySource(ran.frames[0]).count(layout))
    )
    assert found == expected
    assert len(found) == 18


def test_scores_are_summed_in_the_warehouse(ran):
    state = ran.states["sums"]
    assert isinstance(state, ScoreTally)
    assert state.counts[1].tolist() == [N_ROWS * 6 // 7, N_ROWS]


@pytest.mark.parametrize("name", ["long", "long booleans", "long floats"])
def test_long_ratings_are_those_counted_in_memory(ran, name):
    state, layout = ran.states[name], layouts(ran.warehouse.name)[name]
    found = totals(state.items[state.unit] * state.copies, cells(state.rater), cells(state.label))
    assert found == Counter(zip(*(ran.frames[0][c] for c in ("Who", layout.label)), strict=True))


@pytest.mark.parametrize("name", [name for name in layouts("") if name.startswith("join")])
def test_joined_labels_are_those_counted_in_memory(ran, name):
    expected = MemorySource(ran.frames[0], ran.frames[1:]).count(layouts(ran.warehouse.name)[name])
    state = ran.states[name]
    found, wanted = (
        totals(each.keys, *map(cells, each.labels), *each.feed_rows) for each in (state, expected)
    )
    assert found == wanted
    assert (state.loose_matches or state.matches) == (expected.loose_matches or expected.matches)


def test_a_column_is_never_a_condition_by_itself(ran):
    """SQL Server refuses it, and Redshift warns against it."""
    assert not any(isinstance(when.this, ran.exp.Column) for when in ran.nodes(ran.exp.If))


def test_null_is_untyped_only_where_a_union_gives_it_a_type(ran):
    """Out of a subquery of its own, it would come as a number or as text."""
    nulls = [each for each in ran.nodes(ran.exp.Alias) if isinstance(each.this, ran.exp.Null)]
    assert nulls
    assert all(isinstance(each.parent_select.parent, ran.exp.Union) for each in nulls)


@only("redshift")
def test_listagg_is_never_beside_a_distinct_aggregate(ran):
    selects = [each.parent_select for each in ran.nodes(ran.exp.GroupConcat)]
    assert selects
    assert not any(part.find(ran.exp.Distinct) for each in selects for part in each.expressions)


@only("redshift")
def test_a_boolean_label_is_not_cast_to_text(ran):
    long = [each for each in ran.statements if '"Flag" AS "label"' in each.sql]
    assert any("LISTAGG" in each.sql for each in long)
    assert not any('CAST("label" AS' in each.sql for each in long)


@only("bigquery")
def test_windows_are_partitioned_by_text(ran):
    keys = [key for window in ran.nodes(ran.exp.Window) for key in window.args["partition_by"]]
    assert keys
    assert all(key.sql("bigquery").startswith("TO_JSON_STRING(") for key in keys)


@only("snowflake")
def test_text_functions_are_given_text_without_a_collation(ran):
    calls = ran.nodes(ran.exp.Trim, ran.exp.Lower)
    codes = [each for call in calls for each in call.find_all(ran.exp.Column)]
    codes = [each for each in codes if each.name == "Code"]
    assert codes
    assert all(ran.collated(each.parent.parent) for each in codes)


@only("mssql")
def test_a_time_in_a_key_keeps_its_seconds(ran):
    assert any("CAST([At] AS DATETIME2), 121)" in each.sql for each in ran.statements)
    assert not any("CAST([At] AS NVARCHAR" in each.sql for each in ran.statements)
