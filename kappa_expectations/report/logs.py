"""Keep text from the data from being obeyed by a CI system that reads the log."""

import re

# GitHub obeys a line that starts with `::`. GitHub, Azure and TeamCity obey `##[`, `##vso[` and
# `##teamcity[` anywhere in a line. Buildkite starts a section at `--- `, `+++ `, `~~~ ` or `^^^ `.
_COMMAND = re.compile(r"(?m)(^[^\S\n]*(?=::)|(?=##\w*\[)|^(?=(?:---|\+\+\+|~~~|\^\^\^) ))(.)")


def inert_in_logs(text: str, escape: str = "\\x{:02x}") -> str:
    r"""`escape` is how the text's format spells a character by its number.

    >>> print(inert_in_logs("  ::error::no, ##vso[task.complete] std::map"))
      \x3a:error::no, \x23#vso[task.complete] std::map
    """
    return _COMMAND.sub(lambda found: found[1] + escape.format(ord(found[2])), text)
