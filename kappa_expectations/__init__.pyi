from .functions.measuring import Agreement, agreement, cohen_kappa, disputed_items
from .gx.action import AgreementWebhookAction
from .gx.expectations import (
    ExpectAnnotationAgreementToBeBetween,
    ExpectColumnPairKappaToBeBetween,
    ExpectFeedKappaToBeBetween,
    ExpectMulticolumnAgreementToBeBetween,
)
from .gx.export import disputed_items_in
from .gx.guard import UnguardedStoreError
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
    "UnguardedStoreError",
    "agreement",
    "assert_agreement",
    "cohen_kappa",
    "disputed_items",
    "disputed_items_in",
]
