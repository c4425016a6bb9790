"""Steps that the plans have in common."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from kappa_expectations.engines.query.algebra import Expr, Relation
from kappa_expectations.engines.query.reader import Reader
from kappa_expectations.model.ordering import last_moment


def count(relation: Relation) -> Expr:
    return relation.functions.call("count", relation.functions.constant(1))


def flag(relation: Relation, *conditions: Expr) -> Expr:
    """1 where any of the conditions holds, and otherwise 0."""
    f = relation.functions
    return f.when(reduce(or_, conditions), f.constant(1), f.constant(0))


def same(relation: Relation, names: Sequence[str]) -> dict[str, Expr]:
    return {name: relation.functions.column(name) for name in names}


def first_of_each(
    relation: Relation, pattern: Sequence[str], ids: Sequence[str], most: int | None
) -> Relation:
    """Each pattern's first rows by id, with `alike`, the number of rows that the pattern has."""
    f = relation.functions
    columns = same(relation, [*pattern, *ids])
    if most is None:
        return relation.select({**columns, "alike": f.constant(1)})
    partition = [f.column(name) for name in pattern]
    # Engines differ on where nulls sort.
    order = [part for key in map(f.column, ids) for part in (flag(relation, f.is_null(key)), key)]
    ranked = {"alike": f.over(count(relation), partition), "place": f.row_number(partition, order)}
    return relation.select(columns | ranked).where(f.column("place") <= f.constant(most))


def rows_as_of(reader: Reader, order: str | None, as_of: str | None) -> Relation:
    """Without the rows that are known to be later than the moment."""
    if as_of is None or order not in reader.names:
        return reader.relation
    later = flag(reader.relation, reader.is_later(order, last_moment(as_of)))
    return reader.relation.where(later == reader.f.constant(0))
