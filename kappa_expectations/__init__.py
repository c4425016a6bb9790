"""Great Expectations gates for agreement between raters. Importing the package registers them."""

from kappa_expectations.functions.measuring import Agreement, agreement, cohen_kappa, disputed_items
from kappa_expectations.gx.action import AgreementWebhookAction
from kappa_expectations.gx.expectations import (
    ExpectAnnotationAgreementToBeBetween,
    ExpectColumnPairKappaToBeBetween,
    ExpectFeedKappaToBeBetween,
    ExpectMulticolumnAgreementToBeBetween,
)
from kappa_expectations.gx.export import disputed_items_in
from kappa_expectations.gx.guard import UnguardedStoreError
from kappa_expectations.model.reasons import DataError
from kappa_expectations.testing import assert_agreement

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
