"""The coefficients straight from their definitions, in fractions, sharing no code with ours."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

METHODS = [
    *(
        {"coefficient": name, "weights": weights}
        for name in (
            *("cohen_kappa", "scott_pi", "fleiss_kappa", "conger_kappa"),
            *("gwet_ac", "brennan_prediger", "percent_agreement"),
        )
        for weights in (None, "linear", "quadratic")
    ),
    *(
        {"coefficient": "krippendorff_alpha", "level": level}
        for level in ("nominal", "ordinal", "interval", "ratio")
    ),
    *({"coefficient": f"icc{form}{mean}"} for form in "123" for mean in ("", "k")),
]


def method_name(method):
    return "-".join(filter(None, method.values()))


def most_raters(method, wanted=4):
    return 2 if method["coefficient"] in ("cohen_kappa", "scott_pi") else wanted


def value(rows, coefficient="cohen_kappa", weights=None, level="nominal", labels=None, counts=None):
    """Each row is an item's labels by rater, with None for a gap. None means undefined."""
    items = [
        ({rater: label for rater, label in enumerate(row) if label is not None}, Fraction(count))
        for row, count in zip(rows, counts or [1] * len(rows), strict=True)
    ]
    items = [(given, count) for given, count in items if len(given) > 1 and count]
    if not items:
        return None
    try:
        if coefficient.startswith("icc"):
            return _icc(items, len(rows[0]), coefficient)
        if coefficient == "krippendorff_alpha":
            return _alpha(items, level, labels)
        return _kappa(items, coefficient, weights, labels)
    except ZeroDivisionError:
        return None


def _exact(number):
    return Fraction(str(number))


def _agreement_weights(scale, weights, by_position):
    if weights is None:
        return {(k, m): Fraction(k == m) for k in scale for m in scale}
    at = {label: i if by_position else _exact(label) for i, label in enumerate(scale)}
    apart = {
        (k, m): Fraction(abs(at[k] - at[m])) ** (1 if weights == "linear" else 2)
        if isinstance(weights, str)
        else _exact(weights[at[k]][at[m]])
        for k in scale
        for m in scale
    }
    return {pair: 1 - distance / (max(apart.values()) or 1) for pair, distance in apart.items()}


def _kappa(items, coefficient, weights, labels):
    """Gwet (2014): (pa - pe) / (1 - pe)."""
    scale = labels or list({label for given, _ in items for label in given.values()})
    credit, q = _agreement_weights(scale, weights, bool(labels)), len(scale)
    n = sum(count for _, count in items)
    observed, pooled, own = 0, Counter(), {}
    for given, count in items:
        pairs = list(permutations(given.values(), 2))
        pairs = pairs[:1] if coefficient == "cohen_kappa" else pairs
        observed += count * sum(credit[pair] for pair in pairs) / len(pairs) / n
        for rater, label in given.items():
            pooled[label] += count / len(given) / n
            own.setdefault(rater, Counter())[label] += count

    def by_chance(first, second):
        total = sum(credit[k, m] * first[k] * second[m] for k in first for m in second)
        return total / first.total() / second.total()

    if coefficient == "cohen_kappa":
        chance = by_chance(own[0], own[1])
    elif coefficient == "conger_kappa":
        chances = [by_chance(*two) for two in permutations(own.values(), 2)]
        chance = sum(chances) / len(chances)
    elif coefficient == "gwet_ac":
        chance = sum(credit.values()) / (q * (q - 1)) * sum(p * (1 - p) for p in pooled.values())
    elif coefficient == "brennan_prediger":
        chance = sum(credit.values()) / q**2
    else:
        chance = 0 if coefficient == "percent_agreement" else by_chance(pooled, pooled)
    return (observed - chance) / (1 - chance)


def _alpha(items, level, labels):
    """Krippendorff (2004), from the coincidence matrix."""
    together, totals = Counter(), Counter()
    for given, count in items:
        for pair in permutations(given.values(), 2):
            together[pair] += count / (len(given) - 1)
            totals[pair[0]] += count / (len(given) - 1)

    def apart(k, m):
        if k == m or level == "nominal":
            return int(k != m)
        if level == "ordinal":
            order = labels or sorted(totals)
            low, high = sorted([order.index(k), order.index(m)])
            between = sum(totals[label] for label in order[low : high + 1])
            return (between - (totals[k] + totals[m]) / 2) ** 2
        k, m = _exact(k), _exact(m)
        return (k - m) ** 2 / (1 if level == "interval" else (k + m) ** 2)

    observed = sum(count * apart(*pair) for pair, count in together.items())
    expected = sum(totals[k] * totals[m] * apart(k, m) for k in totals for m in totals)
    return 1 - (totals.total() - 1) * observed / expected


def _icc(items, n_raters, coefficient):
    """Shrout and Fleiss (1979), from the analysis of variance."""
    sizes = Counter()
    for given, count in items:
        sizes[len(given)] += count
    k = n_raters
    if k not in sizes and coefficient[3] == "1":
        k = max(sorted(sizes), key=sizes.get)
    rows = [([*map(_exact, given.values())], count) for given, count in items if len(given) == k]
    n = sum(count for _, count in rows)
    means = [Fraction(sum(row[at] * count for row, count in rows)) / n for at in range(k)]
    mean = sum(means) / k
    total = sum(count * (score - mean) ** 2 for row, count in rows for score in row)
    between = k * sum(count * (sum(row) / k - mean) ** 2 for row, count in rows)
    judges = n * sum((own - mean) ** 2 for own in means)
    bms, wms = between / (n - 1), (total - between) / (n * (k - 1))
    jms, ems = judges / (k - 1), (total - between - judges) / ((n - 1) * (k - 1))
    signal, variance = {
        "icc1": (bms - wms, bms + (k - 1) * wms),
        "icc2": (bms - ems, bms + (k - 1) * ems + k * (jms - ems) / n),
        "icc3": (bms - ems, bms + (k - 1) * ems),
        "icc1k": (bms - wms, bms),
        "icc2k": (bms - ems, bms + (jms - ems) / n),
        "icc3k": (bms - ems, bms),
    }[coefficient]
    return signal / variance if variance > 0 else None
