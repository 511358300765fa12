"""Prepares a text document for export."""

from com.sun.star.awt import Size
from com.sun.star.text.HoriOrientation import FULL
from com.sun.star.text.TextContentAnchorType import AS_CHARACTER

import hidden
import numbering
from hidden import FIELD
from office import each, if_possible, properties

FORMULA_CLASS = "078B7ABA-54FC-457F-8551-6147E776A997"
WEB_IMAGES = {"image/png", "image/jpeg", "image/gif", "image/svg+xml"}


def prepare(office, document, directory, request, findings):
    settle_fields(document, request["preserveMetadata"])
    if request["input"].endswith(".html"):
        fit_to_page(document)
    if request.get("flatten"):
        hidden.mark(document)
        numbering.mark(document, request["target"])
        draw_objects(office, document, directory)


def settle_fields(document, preserve_metadata):
    """Fields would show the worker's name for the file, and go blank with the metadata that they quote."""
    for field in each(document.TextFields):
        services = field.SupportedServiceNames
        if any(service.startswith(FIELD + "docinfo.") for service in services):
            field.IsFixed = True
        elif FIELD + "FileName" in services and not field.IsFixed:
            field.dispose()
        elif FIELD + "Annotation" in services and not preserve_metadata:
            field.Author = field.Initials = ""


@if_possible
def fit_to_page(document):
    """A web page is as wide as it likes. On paper, what passes the margin is lost."""
    page = document.StyleFamilies.getByName("PageStyles").getByName(document.CurrentController.ViewCursor.PageStyleName)
    width = page.Width - page.LeftMargin - page.RightMargin
    height = page.Height - page.TopMargin - page.BottomMargin
    for table in document.TextTables:
        if table.Width > width:
            table.HoriOrient = FULL
    for image in document.GraphicObjects:
        excess = max(image.Width / width, image.Height / height)
        if excess > 1:
            image.Size = Size(int(image.Width / excess), int(image.Height / excess))


@if_possible
def draw_objects(office, document, directory):
    """Charts, embedded sheets and Windows metafiles become PNG, which browsers and readers can show.

    The objects stay until `flatten`: with a picture in an object's place, LibreOffice fails to save the docx.
    """
    provider = office.create("com.sun.star.graphic.GraphicProvider")
    url = (directory / "drawn.png").as_uri()

    def as_png(graphic):
        provider.storeGraphic(graphic, properties(URL=url, MimeType="image/png"))
        return provider.queryGraphic(properties(URL=url))

    for image in document.GraphicObjects:
        graphic = image.Graphic
        if graphic and not graphic.OriginURL and graphic.MimeType not in WEB_IMAGES:
            image.Graphic = as_png(graphic) or graphic
    for embedded in list(document.EmbeddedObjects):
        if embedded.CLSID.upper() != FORMULA_CLASS and embedded.ReplacementGraphic and embedded.Anchor:
            image = document.createInstance("com.sun.star.text.TextGraphicObject")
            image.AnchorType = AS_CHARACTER
            image.Graphic = as_png(embedded.ReplacementGraphic)
            image.Size = embedded.Size
            embedded.Anchor.Text.insertTextContent(embedded.Anchor.Start, image, False)
