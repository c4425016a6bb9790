"""GX writes an expectation's `description` and `column` into Data Docs as they are.

It has no hook for escaping them, so they reach it in a form that looks the same and holds no tag.
"""

import re
from typing import Any

_WORD_JOINER = "\u2060"


def without_tags(text: Any) -> Any:
    r"""
    >>> without_tags("kappa < 0.6 for <b>")
    'kappa < 0.6 for <\u2060b>'
    """
    return re.sub("<(?=[A-Za-z/!?])", f"<{_WORD_JOINER}", text) if isinstance(text, str) else text


def as_written(text: Any) -> Any:
    return text.replace(f"<{_WORD_JOINER}", "<") if isinstance(text, str) else text
