"""What annotation tools export, as ratings for each question. A file for each tool."""

from kappa_expectations.io.exports.answers import Kind
from kappa_expectations.io.exports.export import Export, read_export
from kappa_expectations.io.exports.files import NotAnExportError
from kappa_expectations.io.exports.questions import Question
from kappa_expectations.io.exports.recognition import TOOLS

__all__ = ["TOOLS", "Export", "Kind", "NotAnExportError", "Question", "read_export"]
