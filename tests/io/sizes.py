"""The sizes of the readers' blocks, made so small that every file has several."""

from kappa_expectations.io import grid, json_text, parquet, reader, records

SMALL = [
    (reader, "BLOCK_BYTES", 200),
    (records, "_RECORDS_AT_A_TIME", 30),
    (json_text, "_CHARACTERS_AT_A_TIME", 70),
    (parquet, "_CELLS_AT_A_TIME", 100),
    (grid, "_ROWS_AT_A_TIME", 30),
]
