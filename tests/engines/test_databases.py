"""What is particular to SQL databases and to Spark."""

import datetime as dt
from contextlib import contextmanager

import pytest
import sqlalchemy as sa
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from tests.engines import servers
from tests.engines.compare import run_all
from tests.engines.conftest import DATABASES, SPARKS
from tests.engines.hosts import Database, new_name
from tests.support import details, quiet_context

every_database = pytest.mark.engines(*DATABASES)
# GX itself finds no daily or monthly batches on DuckDB: its query for them fetches no rows.
partitioned = pytest.mark.engines(*(name for name in DATABASES if name != "duckdb"))


def pair(**options):
    return kx.ExpectColumnPairKappaToBeBetween(column_A="a", column_B="b", min_value=0.5, **options)


def value(batch, **options):
    return run_all(batch, [pair(**options)])[0].result["observed_value"]


@contextmanager
def statements():
    seen = []

    def record(connection, cursor, statement, *_):
        seen.append(statement)

    sa.event.listen(sa.Engine, "before_cursor_execute", record)
    try:
        yield seen
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", record)


@every_database
def test_expectations_on_the_same_columns_share_one_scan(host):
    batch = host.batch({"a": [1, 2, 3, 1], "b": [1, 2, 3, 2]})
    swapped = kx.ExpectColumnPairKappaToBeBetween(column_A="b", column_B="a", min_value=0.9)
    with statements() as seen:
        run_all(batch, [pair(), pair(weights="linear"), pair(coefficient="gwet_ac"), swapped])
    [scan] = [statement for statement in seen if "WHERE 1 = 0" not in statement]
    assert "GROUP BY" in scan


@partitioned
def test_daily_and_monthly_batches_of_tables_and_queries(host):
    days = [dt.date(2027, 1, 1)] * 4 + [dt.date(2027, 1, 2)] * 4 + [dt.date(2027, 2, 1)] * 4
    table = host.store({"a": list("xyxy") * 3, "b": list("xyxyxyxxyxyx"), "day": days})
    query = f"SELECT a, b, day FROM {table}"
    for asset in (host.table_asset(table), host.source.add_query_asset(new_name(), query=query)):
        daily = asset.add_batch_definition_daily("daily", "day")
        monthly = asset.add_batch_definition_monthly("monthly", "day")
        assert value(daily.get_batch({"year": 2027, "month": 1, "day": 2})) == 0.5
        assert value(monthly.get_batch({"year": 2027, "month": 1})) == 0.75
    assert value(asset.add_batch_definition_whole_table("all").get_batch()) == pytest.approx(1 / 6)


@partitioned
def test_the_merge_gate_takes_the_same_day_of_the_other_feed(host):
    days = [dt.date(2027, 1, 1)] * 2 + [dt.date(2027, 1, 2)] * 2
    ours = host.asset(
        {
            "id": [1, 2, 1, 2],
            "label": list("xyxy"),
            "day": [*days[:2], dt.date(2027, 1, 3), dt.date(2027, 1, 3)],
        }
    )
    theirs = host.asset({"id": [1, 2, 1, 2], "label": list("xyyx"), "day": days})
    daily, _ = (asset.add_batch_definition_daily("daily", "day") for asset in (ours, theirs))
    check = kx.ExpectFeedKappaToBeBetween(
        column="label", key_columns=["id"], other_asset=theirs.name, min_value=1
    )
    same_day, no_such_day = (
        run_all(daily.get_batch({"year": 2027, "month": 1, "day": day}), [check])[0]
        for day in (1, 3)
    )
    assert same_day.success
    assert details(no_such_day)["reasons"] == ["no_items"]


@pytest.mark.engines("duckdb")
def test_a_day_on_duckdb_comes_from_a_query_or_a_row_condition(host):
    days = [dt.date(2027, 1, 1)] * 4 + [dt.date(2027, 1, 2)] * 4
    table = host.store({"a": list("xyxy") * 2, "b": list("xyxyxyxx"), "day": days})
    query = f"SELECT a, b FROM {table} WHERE day = DATE '2027-01-02'"
    asset = host.source.add_query_asset(new_name(), query=query)
    assert value(asset.add_batch_definition_whole_table("all").get_batch()) == 0.5
    whole = host.table_asset(table).batch_definitions[0].get_batch()
    assert value(whole, row_condition=Column("day") == "2027-01-02") == 0.5


CASE_BLIND = {
    "sqlite": "TEXT COLLATE NOCASE",
    "duckdb": "VARCHAR COLLATE NOCASE.NOACCENT",
    "postgresql": "TEXT COLLATE blind",
    "mariadb": "VARCHAR(9) CHARACTER SET latin1",
    "mysql": "VARCHAR(9) COLLATE utf8mb4_0900_ai_ci",
}


@pytest.mark.engines(*CASE_BLIND)
def test_collations_merge_no_labels_keys_raters_or_segments(host):
    if host.name == "postgresql":
        icu = "provider = icu, locale = 'und-u-ks-level1', deterministic = false"
        host.execute(f"CREATE COLLATION IF NOT EXISTS blind ({icu})")
    text = CASE_BLIND[host.name]
    batch = host.table_batch(
        f"a {text}, b {text}, item {text}, rater {text}",
        "('é', 'é', 'k', 'e'), ('é', 'E', 'k', 'é'), ('E', 'E', 'K', 'e'), ('e', 'e', 'K', 'é')",
    )
    labels = ["é", "e", "E"]
    ratings = kx.ExpectAnnotationAgreementToBeBetween(
        item_columns=["item"], rater_column="rater", label_column="a", labels=labels, min_value=0
    )
    wide, long = run_all(batch, [pair(labels=labels, segment_by=["item"]), ratings])
    assert wide.result["observed_value"] == pytest.approx(7 / 11)
    assert details(wide)["n_groups"] == 2
    assert (details(long)["n_items"], details(long)["raters"]) == (2, ["e", "é"])
    assert long.result["observed_value"] == pytest.approx(0.2)


@every_database
def test_decimals_single_floats_and_padded_text(host):
    single = "FLOAT" if host.name in ("mariadb", "mysql") else "REAL"
    rows = "(0.10, 0.1, '0.1'), (2.00, 2, '2'), (0.10, 0.1, '0.1'), (2.00, 0.1, '2')"
    batch = host.table_batch(f"a DECIMAL(5, 2), b {single}, c CHAR(8)", rows)
    padded = kx.ExpectColumnPairKappaToBeBetween(column_A="a", column_B="c", min_value=1)
    assert [each.result["observed_value"] for each in run_all(batch, [pair(), padded])] == [0.5, 1]


@pytest.mark.engines("duckdb", "postgresql", "mariadb", "mysql")
def test_enums(host):
    kind = "ENUM('low', 'high')"
    if host.name == "postgresql":
        host.execute(f"CREATE TYPE {(kind := new_name())} AS ENUM ('low', 'high')")
    rows = "('low', 'low'), ('high', 'high'), ('low', 'low'), ('high', 'low')"
    assert value(host.table_batch(f"a {kind}, b TEXT", rows)) == 0.5


@pytest.mark.engines("duckdb", "postgresql")
def test_nan_is_missing(host):
    rows = "(1, 1), (2, 2), ('NaN', 'NaN'), (NULL, 1)"
    [gaps] = run_all(host.table_batch("a DOUBLE PRECISION, b DOUBLE PRECISION", rows), [pair()])
    assert details(gaps)["left_out"] == {"missing_label": 2}


@pytest.mark.engines("postgresql")
def test_a_read_only_role_is_enough(host):
    table, role = host.store({"id": [1, 1, 2, 2], "a": list("xxyy"), "b": list("pqpq")}), new_name()
    host.execute(
        f"CREATE ROLE {role} LOGIN",
        f"GRANT SELECT ON {table} TO {role}",
        f"ALTER ROLE {role} SET default_transaction_read_only = on",
    )
    asset = Database(host.name, host.url.replace("owner@", f"{role}@")).table_asset(table)
    ratings = kx.ExpectAnnotationAgreementToBeBetween(
        item_columns=["id"], rater_column="b", label_column="a", min_value=1
    )
    assert run_all(asset.batch_definitions[0].get_batch(), [ratings])[0].success


@pytest.mark.engines("postgresql")
def test_a_database_that_goes_away_mid_run_fails_without_its_password(host):
    with servers.postgresql() as url:
        doomed = Database(host.name, url.replace("owner@", "owner:s3cret@"))
        batch = doomed.batch({"a": list("xyxy"), "b": list("xyxy")})

        def hang_up(connection, cursor, statement, *_):
            if "GROUP BY" in statement:
                others = "FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND usename = 'owner'"
                doomed.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}")

        engine = batch.data.execution_engine.engine
        sa.event.listen(engine, "before_cursor_execute", hang_up)
        result = batch.validate(pair())
    assert not result.success
    assert result.exception_info["raised_exception"]
    assert "connection" in result.exception_info["exception_message"]
    assert "s3cret" not in str(result.to_json_dict())


@pytest.mark.engines(*SPARKS)
def test_spark_frames_with_collations_nan_and_records(host):
    frame = host.session.sql(
        "SELECT a COLLATE UTF8_LCASE AS a, b, FLOAT(x) AS x, DOUBLE(x) AS y, STRUCT(a) AS nested "
        "FROM VALUES ('e', 'e', '0.1'), ('E', 'e', '2'), ('E', 'E', 'NaN'), ('e', 'e', NULL) "
        "AS t(a, b, x)"
    )
    asset = quiet_context().data_sources.add_spark("spark").add_dataframe_asset("frame")
    batch = asset.add_batch_definition_whole_dataframe("whole").get_batch({"dataframe": frame})
    collated, floats, nested = run_all(
        batch,
        [
            pair(labels=["e", "E"]),
            kx.ExpectColumnPairKappaToBeBetween(column_A="x", column_B="y", min_value=0),
            kx.ExpectColumnPairKappaToBeBetween(column_A="a", column_B="nested", min_value=0),
        ],
    )
    assert collated.result["observed_value"] == 0.5
    assert (floats.result["observed_value"], details(floats)["n_items"]) == (1, 2)
    assert details(nested)["reasons"] == ["unsupported_values"]


@pytest.mark.engines("sqlite")
def test_a_whole_table_is_not_compared_with_whichever_day_is_latest(host):
    data = {"id": [1, 2], "label": list("xy"), "day": [dt.date(2027, 1, 1)] * 2}
    theirs = host.asset(data)
    theirs.add_batch_definition_daily("daily", "day")
    fields = {"column": "label", "key_columns": ["id"], "other_asset": theirs.name, "min_value": 1}
    day = {"other_batch_parameters": {"year": 2027, "month": 1, "day": 1}}
    checks = [
        kx.ExpectFeedKappaToBeBetween(**fields, other_batch_definition="daily", **options)
        for options in ({}, day)
    ]
    unsaid, said = run_all(host.batch(data), checks)
    assert (unsaid.success, said.success) == (False, True)
    assert "other_batch_parameters" in details(unsaid)["summary"]


@pytest.mark.engines("sqlite", "postgresql", "mariadb", "mysql")
def test_batches_that_gx_copies_into_temporary_tables(host):
    """Only the connection that made such a table can see it, and MySQL reads it once a query."""
    copying = Database(host.name, host.url, create_temp_table=True)
    data = {"id": [1, 1, 2, 2], "who": list("pqpq"), "label": list("xxyy")}
    ours, theirs = copying.batch(data), copying.asset(data)
    ratings = kx.ExpectAnnotationAgreementToBeBetween(
        item_columns=["id"], rater_column="who", label_column="label", min_value=1
    )
    feeds = kx.ExpectFeedKappaToBeBetween(
        column="label",
        key_columns=["id", "who"],
        other_asset=theirs.name,
        row_condition=Column("who") == "p",
        min_value=1,
    )
    assert [details(each)["n_items"] for each in run_all(ours, [ratings, feeds])] == [2, 2]
