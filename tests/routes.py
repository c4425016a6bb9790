"""The sizes at which a route changes, so that a few hundred rows can take every route."""

from kappa_expectations.engines.files import source, spilling
from kappa_expectations.engines.memory import (
    adding,
    condensing,
    short_text,
    summing,
    tallying,
    threads,
    whole_numbers,
)
from kappa_expectations.engines.query import algebra, fetching, sums
from kappa_expectations.io import grid, json_text, parquet, reader, records
from kappa_expectations.resolve import grid as grid_reading
from kappa_expectations.resolve import words

SMALL = [
    (reader, "BLOCK_BYTES", 200),
    (records, "_RECORDS_AT_A_TIME", 30),
    (json_text, "_CHARACTERS_AT_A_TIME", 70),
    (parquet, "_CELLS_AT_A_TIME", 100),
    (grid, "_ROWS_AT_A_TIME", 30),
    (spilling, "_ROWS_IN_A_RUN", 100),
    (spilling, "_ROWS_AT_A_TIME", 100),
    (spilling, "MOST_ROWS_HELD", 100),
    (source, "CELLS_LISTED_AT_A_TIME", 100),
    (adding, "_FEWEST_WORTH_MERGING", 20),
    (condensing, "_MOST_RATINGS_COMPARED", 3),
    (summing, "_MOST_PAIRS_KEPT", 50),
    (summing, "_BLOCK", 64),
    (grid_reading, "_FEWEST_CELLS_NARROWED", 2),
    (words, "_FEWEST_WORDS", 2),
    (short_text, "_FEWEST_ROWS", 10),
    (short_text, "_SAMPLE", 5),
    (tallying, "_MOST_BINS", 20),
    (whole_numbers, "_WIDEST_SPAN", 3),
    (threads, "_FEWEST_ROWS_FOR_THREADS", 100),
    (algebra, "ROWS_IN_A_BATCH", 37),
    (fetching, "SMALL_STATE", 10),
    (sums, "_SAMPLE", 50),
]
