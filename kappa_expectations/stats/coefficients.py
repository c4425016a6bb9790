"""The table of coefficients. A new one needs a row here and, at most, a chance model."""

from dataclasses import dataclass
from typing import Literal, Protocol

from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.policy import Design
from kappa_expectations.model.rated import Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats import chance
from kappa_expectations.stats.corrected import Corrected
from kappa_expectations.stats.distances import Distance
from kappa_expectations.stats.estimates import Estimates
from kappa_expectations.stats.icc import Icc
from kappa_expectations.stats.spans import SpanF1


class Estimator(Protocol):
    def values(self, ratings: Ratings, distance: Distance) -> Reals:
        """Each group's coefficient, in Fractions if the arguments are exact."""
        ...

    def estimates(self, sample: Sample, distance: Distance, confidence: float) -> Estimates: ...


@dataclass(frozen=True)
class Coefficient:
    """`distance_from` names the option that sets distances; scores bring their own."""

    title: str
    definition: str
    estimator: Estimator
    design: Design = Design.ANY
    distance_from: Literal["weights", "level", "scores", "span_match"] = "weights"
    tells_raters_apart: bool = False


def _icc(form: Literal[1, 2, 3], *, of_mean: bool) -> Coefficient:
    measures = {
        1: "absolute agreement, where each item may have its own raters",
        2: "absolute agreement, so a rater who always scores higher lowers it",
        3: "consistency only, so a rater who always scores higher does not lower it",
    }
    subject = "the mean of the raters' scores" if of_mean else "a single rater's score"
    return Coefficient(
        f"ICC({form},{'k' if of_mean else 1}) for {'consistency' if form == 3 else 'agreement'}",
        f"The reliability of {subject}. It measures {measures[form]} (Shrout and Fleiss 1979).",
        Icc(form, of_mean),
        Design.EQUAL_SIZES if form == 1 else Design.COMPLETE,
        distance_from="scores",
        tells_raters_apart=form != 1,
    )


WITH_PANEL = Coefficient(
    "Mean Cohen's kappa",
    "The candidate's Cohen's kappa with each other rater, averaged, and compared with those "
    "raters' kappa with each other on the same items.",
    Corrected(chance.cohen),
    tells_raters_apart=True,
)

COEFFICIENTS = {
    "cohen_kappa": Coefficient(
        "Cohen's kappa",
        "Agreement of two raters beyond chance, where by chance each keeps their own label "
        "frequencies (Cohen 1960, 1968).",
        Corrected(chance.cohen),
        Design.TWO_RATERS,
        tells_raters_apart=True,
    ),
    "scott_pi": Coefficient(
        "Scott's pi",
        "Agreement of two raters beyond chance, where by chance both use their pooled label "
        "frequencies (Scott 1955).",
        Corrected(chance.fleiss),
        Design.TWO_RATERS,
        tells_raters_apart=True,
    ),
    "fleiss_kappa": Coefficient(
        "Fleiss' kappa",
        "Agreement between pairs of an item's ratings beyond chance, where by chance everyone "
        "uses the pooled label frequencies (Fleiss 1971; Gwet 2014 for gaps and weights).",
        Corrected(chance.fleiss, unbiased="always"),
    ),
    "conger_kappa": Coefficient(
        "Conger's kappa",
        "Agreement between pairs of an item's ratings beyond chance, where by chance each rater "
        "keeps their own label frequencies (Conger 1980; Gwet 2014 for gaps and weights).",
        Corrected(chance.conger, unbiased="always"),
        tells_raters_apart=True,
    ),
    "gwet_ac": Coefficient(
        "Gwet's AC",
        "Agreement beyond chance, where raters guess evenly on a share of items that grows with "
        "the variety of labels: AC1, or AC2 with weights (Gwet 2008).",
        Corrected(chance.gwet),
    ),
    "brennan_prediger": Coefficient(
        "Brennan and Prediger's kappa",
        "Agreement beyond chance, where by chance every label is equally likely (Brennan and "
        "Prediger 1981).",
        Corrected(chance.uniform),
    ),
    "krippendorff_alpha": Coefficient(
        "Krippendorff's alpha",
        "One minus the disagreement within items over the disagreement among all ratings "
        "(Krippendorff 2004).",
        Corrected(chance.krippendorff, without_replacement=True),
        distance_from="level",
    ),
    "percent_agreement": Coefficient(
        "Percent agreement",
        "The share of pairs of an item's ratings that agree, from 0 to 1, with no correction for "
        "chance.",
        Corrected(chance.no_chance),
    ),
    "span_f1": Coefficient(
        "Span F1",
        "Twice the spans that two raters share over all that they marked, averaged over the pairs "
        "of raters. It is not corrected for chance, so kappa's thresholds do not apply to it "
        "(Hripcsak and Rothschild 2005).",
        SpanF1(),
        distance_from="span_match",
        tells_raters_apart=True,
    ),
    "icc1": _icc(1, of_mean=False),
    "icc2": _icc(2, of_mean=False),
    "icc3": _icc(3, of_mean=False),
    "icc1k": _icc(1, of_mean=True),
    "icc2k": _icc(2, of_mean=True),
    "icc3k": _icc(3, of_mean=True),
}
