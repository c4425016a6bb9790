"""kx.cohen_kappa and kx.agreement beside other packages. Our times include the interval."""

from functools import partial

import kappa_expectations as kx
from benchmarks import inputs, peers
from benchmarks.timing import beside, timed


def kappa(data, **options):
    return kx.cohen_kappa(data["a"], data["b"], **options).value


def agreement(data, **options):
    return kx.agreement(data, **options).value


def panel(data, **options):
    return agreement(data, column_list=list(data), **options)


def crowd(data):
    fields = {"item_columns": ["item"], "rater_column": "rater", "label_column": "label"}
    return agreement(data, **fields, coefficient="krippendorff_alpha")


def rows():
    ten_million = {
        "integers": (lambda: inputs.frame(inputs.codes(10**7)), "15x", "1x"),
        "categoricals": (lambda: inputs.words(10**7, "category"), "130x", "1x"),
        "Arrow strings": (lambda: inputs.words(10**7), "5.5x", "1x"),
        "object strings": (lambda: inputs.words(10**7, object), "15x", "1x"),
    }
    for kind, (make, target, group_by_target) in ten_million.items():
        data = make()
        work, ours = f"10M {kind}", timed(partial(kappa, data))
        others = {"crosstab + statsmodels": partial(peers.crosstab, data)}
        if kind == "integers":
            others["scikit-learn"] = partial(peers.scikit_learn, data)
        yield beside(work, ours, others, target)
        yield beside(work, ours, peers.group_bys(data), group_by_target, same_value=False)

    for work, data, target in [
        ("1M strings", inputs.words(10**6), "200x"),
        ("1,000 integers", inputs.frame(inputs.codes(1000)), "1x"),
        ("1,000 strings", inputs.words(1000), "1x"),
    ]:
        others = {"scikit-learn": partial(peers.scikit_learn, data)}
        yield beside(work, partial(kappa, data), others, target)

    data = inputs.frame(inputs.codes(10**6, 5))
    others = {"statsmodels": partial(peers.fleiss, data)}
    yield beside("Fleiss, 1M items x 5", partial(panel, data), others, "100x")
    ours = partial(panel, data, coefficient="krippendorff_alpha")
    yield beside("alpha, 1M items x 5", ours, {"krippendorff": partial(peers.alpha, data)}, "25x")

    data = inputs.crowd(3 * 10**6, 2000)
    others = {"groupby + krippendorff": partial(peers.crowd_alpha, data)}
    yield beside("3M shuffled ratings, 2,000 raters", partial(crowd, data), others, "3x")

    data = inputs.scores(200_000, 3)
    ours = partial(panel, data, coefficient="icc2")
    yield beside("ICC, 200,000 items x 3", ours, {"pingouin": peers.icc2(data)}, "20x")

    data = inputs.frame(inputs.codes(1_500_000, 20, accuracy=0.5))
    others = {"statsmodels": partial(peers.fleiss, data)}
    yield beside("Fleiss, 1.5M distinct rows x 20", partial(panel, data), others, "1x")
