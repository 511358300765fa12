"""Lists the pictures, drawings and objects of a document of any application."""

from typing import Any, NamedTuple

TEXT = "com.sun.star.text.TextDocument"
SLIDES = "com.sun.star.presentation.PresentationDocument"


class Shape(NamedTuple):
    # The end of its type's name, such as `GraphicObjectShape`.
    kind: str
    object: Any
    # Such as `slide 3`. A text document has none.
    place: str | None


def shapes_of(document):
    """Those that are shown, with the members of groups."""
    if document.supportsService(TEXT):
        pictures = [Shape("GraphicObjectShape", picture, None) for picture in document.GraphicObjects]
        objects = [Shape("OLE2Shape", embedded, None) for embedded in document.EmbeddedObjects]
        return pictures + objects + list(members(document.DrawPage, None))
    if document.supportsService(SLIDES):
        slides = {f"slide {index + 1}": slide for index, slide in enumerate(document.DrawPages) if slide.Visible}
        pages = [*slides.items(), *(("a master slide", master) for master in document.MasterPages)]
    else:
        pages = [(f"sheet {sheet.Name}", sheet.DrawPage) for sheet in document.Sheets if sheet.IsVisible]
    return [shape for place, page in pages for shape in members(page, place)]


def members(container, place):
    for index in range(container.Count):
        shape = container.getByIndex(index)
        kind = shape.ShapeType.rpartition(".")[2]
        yield Shape(kind, shape, place)
        if kind == "GroupShape":
            yield from members(shape, place)
