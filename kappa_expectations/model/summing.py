"""Reduce scores in memory to the sums that interval alpha and the ICC need."""

import numpy as np

from kappa_expectations.model.arrays import Ints, Reals, example_rows, max_by
from kappa_expectations.model.rated import Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.score_sums import ScoreSums, item_features, summed_products

# Units summed at a time, so that the temporary arrays stay in the processor's cache.
_BLOCK = 16_384


def score_sums(sample: Sample, *, complete_items: bool) -> ScoreSums:
    """Each group is centred on one of its own items, which removes any large offset."""
    if isinstance(sample, ScoreSums):
        return sample
    size = int(sample.size[0]) if len(sample.size) else sample.n_raters
    centres = np.zeros((sample.n_groups, size if complete_items else 1))
    if len(sample.size):
        anchor = sample.start[_heaviest_units(sample)]
        centres = sample.label[anchor[:, None] + np.arange(centres.shape[1])]
    products = np.zeros((sample.n_groups, 5, 5), sample.weight.dtype)
    totals = np.zeros_like(centres)
    low, high = np.full(sample.n_groups, np.inf), np.full(sample.n_groups, -np.inf)
    for block in sample.blocks(max(_BLOCK, 4 * sample.n_groups)):
        group = block.per_rating(block.group)
        low = np.minimum(low, -max_by(group, -block.label, block.n_groups))
        high = np.maximum(high, max_by(group, block.label, block.n_groups))
        if complete_items:
            grid = block.label.reshape(-1, size) - centres.take(block.group, axis=0)
            totals += np.column_stack([block.by_group(block.weight * own) for own in grid.T])
            scores = grid.ravel()
        else:
            scores = block.label - centres[group, 0]
        products += _products(block, scores)
    return ScoreSums(products, centres, totals, low, high, sample.n_raters)


def _heaviest_units(ratings: Ratings) -> Ints:
    """A centre far from where nearly all the items lie would cost the variance its digits."""
    group, weight = ratings.group, ratings.weight.astype(float, copy=False)
    if weight.min() == weight.max():
        return example_rows(group, ratings.n_groups)
    heaviest = (weight == max_by(group, weight, ratings.n_groups)[group]).nonzero()[0]
    return np.asarray(heaviest[example_rows(group[heaviest], ratings.n_groups)])


def _products(ratings: Ratings, scores: Reals) -> Reals:
    first = scores[ratings.start]
    gaps = scores - ratings.per_rating(first)
    size = ratings.real(ratings.size)
    measures = item_features(size, first, ratings.by_unit(gaps), ratings.by_unit(gaps * gaps))
    features = [size / size, *measures]
    weighted = [feature * ratings.weight for feature in features]
    return summed_products(weighted, features, ratings.group, ratings.n_groups)
