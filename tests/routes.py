"""The sizes at which a route changes, so that a few hundred rows can take every route."""

from kappa_expectations.engines.files import condensing, merging, source, spilling
from kappa_expectations.io import parquet, reader, records

SMALL = [
    (reader, "BLOCK_CHARACTERS", 200),
    (records, "_RECORDS_AT_A_TIME", 30),
    (records, "_CHARACTERS_AT_A_TIME", 70),
    (parquet, "_CELLS_AT_A_TIME", 100),
    (condensing, "_MOST_NAMED_ROWS", 100),
    (merging, "_FEWEST_WORTH_MERGING", 20),
    (spilling, "_ROWS_IN_A_RUN", 100),
    (spilling, "_ROWS_AT_A_TIME", 100),
    (source, "MOST_CELLS_HELD", 100),
    (source, "MOST_KEYS_HELD", 100),
    (source, "MOST_RATINGS_HELD", 100),
]
