"""What a call chose and found."""

import warnings
from typing import Any

import numpy as np

from ._library import Handle, all_texts, c, copy_array, outputs


class FitWarning(UserWarning):
    """The call succeeded, but its result is doubtful."""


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


def read_report(handle: Handle | int, stacklevel: int) -> Report:
    """Copies a report, and issues its warnings with the caller's `stacklevel`."""
    names = all_texts(lambda index: c.report_name(handle, index))
    report = Report({name: _entry(handle, name.encode()) for name in names})
    report.warnings = all_texts(lambda index: c.report_warning(handle, index))
    for sentence in report.warnings:
        warnings.warn(sentence, FitWarning, stacklevel=stacklevel + 1)
    return report
