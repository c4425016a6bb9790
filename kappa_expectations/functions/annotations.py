"""Read what an annotation tool exported."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kappa_expectations.io.exports import read_export

if TYPE_CHECKING:
    import pandas as pd


def read_annotations(
    paths: str | Path | Sequence[str | Path],
    tool: str | None = None,
    question: str | None = None,
    *,
    encoding: str = "utf-8",
) -> "pd.DataFrame":
    """An export as a frame with a row per rating: `item`, `rater`, `question`, `label`, `text`.

    A label is a list where the question takes several, and a list of `[start, end, label]` where
    it marks spans. The frame's `attrs` has each question's kind under `questions`, those that
    cannot be measured under `unmeasured`, and under `left_out` the count of drafts, predictions,
    cancelled work and all else that is not a rating.

    Args:
        paths: A file, folder, zip or URL, or several.
        tool: `label_studio`, `prodigy`, `doccano`, `argilla`, `mturk` or `lists`. By default it
            is recognised by its keys.
        question: The only question to read. By default, all that can be measured.
        encoding: That of the files' text.

    Raises:
        UnreadableFileError: A file is damaged or is no export, or no such question was answered.
        ValueError: `tool` is none of those names.

    >>> ratings = read_annotations("fixtures/label_studio.json", question="topics")
    >>> ratings.loc[0, ["item", "rater", "label"]].tolist()
    ['1', 'rater1@example.org', ['billing']]
    """
    import pandas as pd

    several = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    export = read_export(several, tool, () if question is None else [question], encoding)
    texts = export.texts({item for each in export.questions for item in each.items})
    rows = [
        (item, rater, each.name, json.loads(label) if each.holds_lists else label, texts[item])
        for each in export.questions
        for item, rater, label in zip(each.items, each.raters, each.labels, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["item", "rater", "question", "label", "text"])
    frame.attrs = {
        "questions": {each.name: each.kind.value for each in export.questions},
        "unmeasured": export.unmeasured,
        "left_out": export.left_out,
    }
    return frame
