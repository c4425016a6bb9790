"""Files as streams of tables. Nothing here knows what a rating is."""

from kappa_expectations.io.datafile import DataFile
from kappa_expectations.io.filters import RowFilter
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.reader import ReadOptions

__all__ = ["DataFile", "Location", "ReadOptions", "RowFilter", "UnreadableFileError"]
