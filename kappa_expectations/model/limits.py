"""The sizes past which a check is refused. docs/engines.md gives them to users."""

from dataclasses import dataclass

from kappa_expectations.model.reasons import Reason, data_error


@dataclass(frozen=True)
class Limit:
    most: int
    things: str
    remedy: str

    def enforce(self, size: float, where: str = "the batch") -> None:
        if size > self.most:
            raise data_error(
                Reason.LIMIT_EXCEEDED,
                f"{where} has more than {self.most:,} {self.things}; {self.remedy}",
            )


LABELS = Limit(
    100_000,
    "distinct values",
    "check that it holds labels, not ids or free text (for continuous scores, use an ICC or "
    "krippendorff_alpha with level='interval')",
)
RATIO_VALUES = Limit(
    10_000,
    "distinct values, each of which ratio alpha compares with every other",
    "round the scores, or take their logarithms and use level='interval'",
)
RATERS = Limit(1_000_000, "raters", "check that rater_column names the rater, not the row")
SEGMENTS = Limit(100_000, "segments", "check that segment_by names a category, not an id")
PATTERNS = Limit(
    20_000_000,
    "distinct rating patterns to hold",
    "validate it in smaller batches, or with fewer segments",
)
COMPARISONS = Limit(
    50_000_000,
    "pairs of ratings to compare for for_each",
    "validate it in smaller batches, or leave out items that every rater saw",
)
SET_PAIRS = Limit(
    1_000_000_000,
    "pairs of distinct sets with a label in common",
    "name any label that nearly every set holds in missing_values, or validate smaller batches",
)
OVERLAPS = Limit(
    50_000_000, "pairs of spans that overlap", "check that each cell holds one item's spans"
)
CROSS_SOURCE_ROWS = Limit(
    10_000_000,
    "rows to fetch for a join across data sources",
    "put both feeds in one database, or validate smaller batches",
)
DAWID_SKENE = Limit(
    50_000_000,
    "probabilities for Dawid-Skene to keep (items times labels)",
    "use the majority vote, or smaller batches",
)
ITEMS = Limit(2**53 - 1, "items", "check that count_column holds counts")
