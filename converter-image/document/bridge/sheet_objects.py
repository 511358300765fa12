"""What lies on a sheet beside its cells: notes, links, pictures and shapes."""

from findings import listed
from office import if_possible

SHAPE = "com.sun.star.drawing."
# A web page gets pictures and charts. The others here are notes and buttons.
NOT_MISSED_IN_HTML = {f"{SHAPE}{kind}Shape" for kind in ["GraphicObject", "OLE2", "Caption", "Control"]}


@if_possible
def hide_notes(document, sheet):
    """Notes are their author's, also where they are pinned open or set to be printed."""
    document.StyleFamilies.getByName("PageStyles").getByName(sheet.PageStyle).PrintAnnotations = False
    if any(shape.ShapeType == f"{SHAPE}CaptionShape" for shape in sheet.DrawPage):
        for note in sheet.Annotations:
            note.IsVisible = False


@if_possible
def warn_of_lost_objects(sheets, ending, findings):
    shapes = [(sheet.Name, shape) for sheet in sheets for shape in sheet.DrawPage if getattr(shape, "Visible", True)]
    linked = {name: None for name, shape in shapes if is_linked_picture(shape)}
    if linked and ending in (".pdf", ".html"):
        advice = "Embed them in the workbook."
        findings.warn("links_not_fetched", f"Linked pictures on the sheet {listed([*linked])} are missing. {advice}")
    drawn = {name: None for name, shape in shapes if shape.ShapeType not in NOT_MISSED_IN_HTML}
    if drawn and ending == ".html":
        advice = "Convert to pdf to keep them."
        findings.warn("content_omitted", f"Text boxes and shapes on the sheet {listed([*drawn])} are left out. {advice}")


def is_linked_picture(shape):
    return shape.ShapeType == f"{SHAPE}GraphicObjectShape" and bool(shape.Graphic and shape.Graphic.OriginURL)


@if_possible
def keep_links_relative(document, sheet):
    """An ods would get the worker's directory in the link of a cell that holds no text."""
    directory = document.URL.rpartition("/")[0]
    for cells in sheet.UniqueCellFormatRanges:
        if cells.Hyperlink.startswith(f"{directory}/"):
            cells.Hyperlink = f"..{cells.Hyperlink.removeprefix(directory)}"
