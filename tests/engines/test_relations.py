"""Statements that strain an engine's parser, typing and sorting."""

import pytest
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from kappa_expectations.engines.query import algebra
from tests.engines.compare import assert_same, run_all
from tests.engines.conftest import DATABASES, QUERIED
from tests.engines.hosts import new_name
from tests.support import details

every_database = pytest.mark.engines(*DATABASES)


@pytest.mark.engines(*QUERIED)
def test_rows_are_streamed_in_order(host, monkeypatch):
    monkeypatch.setattr(algebra, "ROWS_IN_A_BATCH", 2)
    with host.table({"id": [3, 1, 5, 2, 4]}) as table:
        f, rows = table.relation.functions, table.relation.select({"k": table.value("id")})
        assert list(rows.batches(["k"])) == [{"k": [1, 2]}, {"k": [3, 4]}, {"k": [5]}]
        assert list(rows.where(f.is_null(f.column("k"))).batches()) == [{"k": []}]
        assert sorted(rows.fetch(9)["k"]) == [1, 2, 3, 4, 5]


@pytest.mark.engines(*QUERIED)
def test_nulls_in_a_union_take_the_type_of_a_later_branch(host):
    with host.table({"x": [1.5]}) as table:
        null = table.relation.select({"x": table.relation.functions.constant(None)})
        rows = null.union([null, table.relation.select({"x": table.value("x")})])
        assert sorted(rows.fetch(9)["x"], key=str) == [1.5, None, None]


@every_database
@pytest.mark.parametrize(
    "orders",
    [
        ["-1799000000000000003", "-1799000000000000002", "-1799000000000000001"],
        ["2027-01-31T12:00+05:00", "2027-01-31T09:00Z", "2027-01-31T05:00-05:00"],
    ],
    ids=["numerals", "times"],
)
def test_the_deepest_statements_can_be_parsed(host, orders):
    """Ids and orders that are read from text, under a query, a condition and a cutoff."""
    rows = [
        (f"2027-01-0{item}T09:00:00.5+01:00", who, labels[at], order)
        for item, labels in ((1, "yxy"), (2, "xyx"))
        for who in "pq"
        for at, order in enumerate(orders)
    ]
    table = host.store(dict(zip(("id", "who", "a", "sent"), zip(*rows, strict=True), strict=True)))
    query = f"SELECT * FROM (SELECT * FROM {table}) AS inside"
    asset = host.source.add_query_asset(new_name(), query=query)
    theirs = host.asset({"id": ["2027-01-01 08:00:00.5", "2027-01-02 08:00:00.5"], "a": list("xy")})
    common = {"order_column": "sent", "as_of": orders[1], "min_value": 1}
    common["result_format"] = {"result_format": "COMPLETE"}
    ratings = kx.ExpectAnnotationAgreementToBeBetween(
        item_columns=["id"], rater_column="who", label_column="a", **common
    )
    feeds = kx.ExpectFeedKappaToBeBetween(
        column="a",
        key_columns=["id"],
        other_asset=theirs.name,
        row_condition=Column("who") == "p",
        **common,
    )
    results = run_all(asset.add_batch_definition_whole_table("all").get_batch(), [ratings, feeds])
    assert [(each.success, details(each)["n_items"]) for each in results] == [(True, 2)] * 2


@every_database
@pytest.mark.parametrize("repeats", [0, 400], ids=["short labels", "long labels"])
def test_long_ids_and_labels_that_differ_only_at_the_end(host, on_pandas, repeats):
    """MySQL and MariaDB sort text by its first 1,024 bytes."""
    prompt, start = "a prompt " * 400, "an answer " * repeats
    rows = [
        (f"{prompt}{item}", who, f"{start}{(item + (who == 'q') * (item % 4 == 0)) % 3}", item + at)
        for at in range(2)
        for who in "pq"
        for item in range(12)
        if at == 0 or item < 3
    ]
    ids, raters, labels, orders = map(list, zip(*rows, strict=True))
    data = {"id": ids, "who": raters, "a": labels, "b": labels[::-1], "sent": orders}
    latest = {"on_duplicates": "latest", "order_column": "sent", "min_value": 0.9}
    listed = {"result_format": "COMPLETE", "unexpected_index_column_names": ["id", "who", "sent"]}
    pair = kx.ExpectColumnPairKappaToBeBetween(column_A="a", column_B="b", min_value=0.5)
    found = []
    for engine in (host, on_pandas):
        ratings = kx.ExpectAnnotationAgreementToBeBetween(
            item_columns=["id"], rater_column="who", label_column="a", **latest
        )
        feeds = kx.ExpectFeedKappaToBeBetween(
            column="a",
            key_columns=["id", "who"],
            other_asset=engine.asset(data).name,
            other_column="b",
            **latest,
        )
        found.append(run_all(engine.batch(data), [pair, ratings, feeds], result_format=listed))
    assert [details(each)["n_items"] for each in found[0]] == [30, 12, 24]
    assert_same(*found)
