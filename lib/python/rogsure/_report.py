"""What a call chose and found."""

import inspect
import warnings
from typing import Any

import numpy as np

from ._library import Handle, all_texts, c, copy_array, outputs


class FitWarning(UserWarning):
    """The call succeeded, but its result is doubtful."""


def warn(sentence: str) -> None:
    """Issues a FitWarning at the line that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(sentence, FitWarning, stacklevel=level)


class Report(dict[str, Any]):
    """Entries by name: a text, a float, a list as a 1-D array, or a matrix."""

    warnings: list[str]


def _entry(report: Handle | int, name: bytes) -> Any:
    text = c.report_text(report, name)
    if text is not None:
        return text
    values, rows, columns = outputs(c.report_matrix, report, name)
    matrix = copy_array(values, np.float64, rows, columns)
    if matrix.size == 1:
        return matrix.item()
    return matrix[0] if rows == 1 else matrix


def issue_warnings(report: Handle | int) -> list[str]:
    sentences = all_texts(lambda index: c.report_warning(report, index))
    for sentence in sentences:
        warn(sentence)
    return sentences


def read_report(handle: Handle | int) -> Report:
    """Copies a report, and issues its warnings."""
    names = all_texts(lambda index: c.report_name(handle, index))
    report = Report({name: _entry(handle, name.encode()) for name in names})
    report.warnings = issue_warnings(handle)
    return report
