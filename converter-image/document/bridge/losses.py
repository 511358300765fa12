"""Warns of the pictures and objects that an output will lack."""

from com.sun.star.embed.Aspects import MSOLE_ICON

from findings import listed
from office import if_possible

DRAWN = {f"{kind}Shape" for kind in ["Custom", "Rectangle", "Ellipse", "PolyPolygon", "ClosedBezier"]}
# In hundredths of a millimetre.
THICKEST_RULE = 250


@if_possible
def check_links(shapes, dropped, findings):
    """`dropped` counts the linked pictures that did not become shapes. `sheet_objects.py` warns of those on sheets."""
    pictures = [shape for shape in shapes if shape.kind == "GraphicObjectShape"]
    links = [shape for shape in pictures if not (shape.place or "").startswith("sheet ") and is_link(shape.object)]
    links += [(None, None, None)] * dropped
    if links:
        advice = "Linked files are never opened: embed the picture in the document."
        findings.warn("links_not_fetched", f"{count(links, 'linked picture')} missing{where(links)}. {advice}")


@if_possible
def check_objects(shapes, findings):
    media = [shape for shape in shapes if shape.kind == "MediaShape"]
    if media:
        findings.warn("content_omitted", f"{count(media, 'video or sound')} left out{where(media)}.")
    files = [shape for shape in shapes if shape.kind == "OLE2Shape" and shape.object.Aspect == MSOLE_ICON]
    if files:
        advice = "Only the icon is shown. Open the file in the document, and convert it on its own."
        findings.warn("content_omitted", f"{count(files, 'embedded file')} left out{where(files)}. {advice}")


@if_possible
def check_drawings(shapes, findings):
    """For the targets without a layout, which keep only the text of a shape."""
    drawings = [shape for shape in shapes if shape.kind in DRAWN and is_wordless_figure(shape.object)]
    if drawings:
        advice = "Convert to pdf to keep the drawings, or paste them into the document as pictures."
        findings.warn("content_omitted", f"{count(drawings, 'drawn shape')} left out. {advice}")


def is_wordless_figure(shape):
    is_visible = shape.Visible and (shape.FillStyle.value != "NONE" or shape.LineStyle.value != "NONE")
    has_content = getattr(shape, "TextBox", False) or shape.String.strip()
    return is_visible and min(shape.Size.Width, shape.Size.Height) > THICKEST_RULE and not has_content


def is_link(picture):
    graphic = picture.Graphic
    return not graphic or bool(graphic.OriginURL) and graphic.SizePixel.Width == 0


def count(items, noun):
    return f"One {noun} is" if len(items) == 1 else f"{len(items)} {noun}s are"


def where(shapes):
    places = list(dict.fromkeys(place for _, _, place in shapes if place))
    return f" on {listed(places)}" if places else ""
