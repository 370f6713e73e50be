"""What a model knows of the views that it was fitted on."""

import contextlib
from dataclasses import dataclass, field

from ._library import Handle, c, c_text, c_texts, outputs, text_at


@dataclass(slots=True)
class Heading:
    """What is known of one view, apart from its values. None is unknown.

    Attributes
    ----------
    width : the number of columns
    name : its key in a dict of views
    columns : their names
    categories : for the position of each column of categories, their names
    settings : how `rogsure.features` made it, as "key=value" items, one a line
    """

    width: int
    name: str | None = None
    columns: list[str] | None = None
    categories: dict[int, list[str]] = field(default_factory=dict)
    settings: str | None = None


def numeric_categories(heading: Heading) -> dict[int, list[float]]:
    """The categories of each column in which they are all numbers."""
    found = {}
    for column, names in heading.categories.items():
        with contextlib.suppress(ValueError):
            found[column] = [float(name) for name in names]
    return found


def _read_heading(inputs: int, view: int) -> Heading:
    name, settings, width = outputs(c.inputs_view, inputs, view)
    columns = [outputs(c.inputs_feature, inputs, view, j) for j in range(width)]
    categories = {
        j: [text_at(outputs(c.inputs_category, inputs, view, j, code)) for code in range(count)]
        for j, (_, count) in enumerate(columns)
        if count
    }
    names = [text_at(column) for column, _ in columns] if columns[0][0] else None
    return Heading(width, name and text_at(name), names, categories, settings and text_at(settings))


def read_headings(inputs: int) -> list[Heading]:
    views, _ = outputs(c.inputs_shape, inputs)
    return [_read_heading(inputs, view) for view in range(views)]


def describe(data: Handle, view: int, heading: Heading) -> None:
    """Tells a rogsure_data about one of its views."""
    if heading.name is not None:
        c.data_name_view(data, view, c_text(heading.name))
    if heading.settings is not None:
        c.data_describe_view(data, view, c_text(heading.settings))
    if heading.columns is not None:
        c.data_name_features(data, view, c_texts(heading.columns), heading.width)
    for column, names in heading.categories.items():
        c.data_name_categories(data, view, column, c_texts(names), len(names))
