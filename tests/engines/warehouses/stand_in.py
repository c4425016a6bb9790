"""A connection that compiles for a warehouse, and answers from DuckDB so that the plans go on."""

import datetime as dt
import re
from dataclasses import dataclass
from types import SimpleNamespace

import duckdb
import sqlalchemy as sa
import sqlglot
from sqlglot import exp

TYPES = ("VARCHAR COLLATE NOCASE", "BIGINT", "DOUBLE", "BOOLEAN", "TIMESTAMP")
TEXT, INTEGER, FLOAT, BOOLEAN, TIME = TYPES
_MACROS = """
    CREATE MACRO nanvl(number, instead) AS if(isnan(number), instead, number);
    CREATE MACRO datalength(text) AS 2 * length(text);
    CREATE MACRO patindex(pattern, text) AS 1 + length(text) - length(ltrim(text, '0'));
"""


@dataclass(frozen=True)
class Warehouse:
    """`codes` are the driver's for `TYPES`, and `quoted` is how `name` must be written."""

    url: str
    paramstyle: str
    grammar: str
    codes: tuple
    collation: str
    name: str
    quoted: str


WAREHOUSES = {
    "snowflake": Warehouse(
        "snowflake://", "pyformat", "snowflake", (2, 0, 1, 13, 8), "",
        'A "b" 5%.c', '"A ""b"" 5%.c"',
    ),
    # BigQuery allows neither dots nor backticks in a column's name.
    "bigquery": Warehouse(
        "bigquery://", "pyformat", "bigquery",
        ("STRING", "INTEGER", "FLOAT", "BOOLEAN", "TIMESTAMP"), "",
        "A 'b' 5%-c", "`A 'b' 5%-c`",
    ),
    "databricks": Warehouse(
        "databricks://", "named", "databricks",
        ("string", "bigint", "double", "boolean", "timestamp"), "UTF8_BINARY",
        "A `b` 5%.c", "`A ``b`` 5%.c`",
    ),
    "redshift": Warehouse(
        "redshift+psycopg2://", "pyformat", "redshift", (1043, 20, 701, 16, 1114), "case_sensitive",
        'A "b" 5%.c', '"A ""b"" 5%.c"',
    ),
    "mssql": Warehouse(
        "mssql+pyodbc://", "named", "tsql",
        (str, int, float, bool, dt.datetime), "Latin1_General_100_BIN2",
        "A [b] 5%.c", "[A [b]] 5%.c]",
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Statement:
    sql: str
    bound: dict
    tree: exp.Expression


def collated(node):
    """The text and the collation's name, if this is COLLATE as an operator or as a function."""
    if isinstance(node, exp.Collate):
        return node.this, node.expression.name
    if isinstance(node, exp.Anonymous) and node.name.upper() == "COLLATE":
        return node.expressions[0], node.expressions[1].name
    return None


class StandIn:
    def __init__(self, warehouse):
        self.warehouse, self.statements, self.types = warehouse, [], {}
        self.dialect = sa.make_url(warehouse.url).get_dialect()(paramstyle=warehouse.paramstyle)
        self.duckdb = duckdb.connect(config={"threads": 1})
        self.duckdb.execute(_MACROS)

    def store(self, name, frame, types):
        """Text is stored under a collation that ignores case, which the plans must undo."""
        self.types[name] = dict(zip(frame, types, strict=True))
        columns = (f"{_quoted(column)} {kind}" for column, kind in self.types[name].items())
        self.duckdb.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
        self.duckdb.from_df(frame).insert_into(name)
        return sa.table(name)

    def execute(self, query):
        state = query.compile(dialect=self.dialect).construct_expanded_state()
        sql, bound = state.statement, state.parameters
        if self.dialect.paramstyle == "pyformat":
            # As the driver would, so that a stray percent sign fails. BigQuery's carry a type.
            sql = re.sub(r"%\((\w+):\w+\)s", r"%(\1)s", sql) % {key: f":{key}" for key in bound}
        tree = sqlglot.parse_one(sql, read=self.warehouse.grammar)
        self.statements.append(Statement(sql, bound, tree))
        answer = self.duckdb.execute(_for_duckdb(tree, bound))
        names, rows = [column[0] for column in answer.description], answer.fetchall()
        codes = dict(zip(TYPES, self.warehouse.codes, strict=True))
        types = self.types[tree.find(exp.Table).name]
        description = [
            (name, codes.get(types.get(name)), None, None, 38, 0, True) for name in names
        ]
        return SimpleNamespace(
            cursor=SimpleNamespace(description=description),
            keys=lambda: names,
            partitions=lambda size: iter([rows]),
            close=lambda: None,
        )


def _quoted(name):
    return exp.to_identifier(name, quoted=True).sql("duckdb")


def _for_duckdb(tree, bound):
    root = exp.Paren(this=tree.copy())
    # Inner nodes first, since a replacement takes its children with it.
    for node in reversed(list(root.dfs())):
        if (new := _translated(node, bound)) is not None:
            node.replace(new)
    return root.this.sql("duckdb")


def _is_text(node):
    node = node.unnest()
    if isinstance(node, exp.Case):
        return _is_text(node.args["ifs"][0].args["true"])
    return node.is_string or isinstance(node, exp.Collate | exp.DPipe)


def _translated(node, bound):
    """What sqlglot does not carry over to DuckDB by itself."""
    if isinstance(node, exp.Placeholder):
        return exp.convert(bound[node.name])
    if found := collated(node):
        binary = exp.to_identifier("binary", quoted=True)
        return exp.Paren(this=exp.Collate(this=found[0], expression=binary))
    if isinstance(node, exp.Convert):
        return exp.cast(node.expression, "VARCHAR")
    if isinstance(node, exp.Add) and any(map(_is_text, (node.this, node.expression))):
        return exp.DPipe(this=node.this, expression=node.expression)
    return None
