from .functions.annotations import read_annotations
from .functions.consensus import consensus
from .functions.measuring import Agreement, agreement, cohen_kappa, disputed_items
from .functions.planning import items_needed
from .gx.action import AgreementWebhookAction
from .gx.expectations import (
    ExpectAnnotationAgreementToBeBetween,
    ExpectColumnPairKappaToBeBetween,
    ExpectMulticolumnAgreementToBeBetween,
)
from .gx.export import disputed_items_in
from .gx.feed_expectations import ExpectFeedKappaToBeBetween, ExpectMultifeedAgreementToBeBetween
from .gx.guard import UnguardedStoreError
from .gx.history_frame import history
from .io.locations import UnreadableFileError
from .model.reasons import DataError
from .testing import assert_agreement

__all__ = [
    "Agreement",
    "AgreementWebhookAction",
    "DataError",
    "ExpectAnnotationAgreementToBeBetween",
    "ExpectColumnPairKappaToBeBetween",
    "ExpectFeedKappaToBeBetween",
    "ExpectMulticolumnAgreementToBeBetween",
    "ExpectMultifeedAgreementToBeBetween",
    "UnguardedStoreError",
    "UnreadableFileError",
    "agreement",
    "assert_agreement",
    "cohen_kappa",
    "consensus",
    "disputed_items",
    "disputed_items_in",
    "history",
    "items_needed",
    "read_annotations",
]
