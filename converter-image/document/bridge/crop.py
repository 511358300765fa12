"""Cuts off what was cropped from a picture. LibreOffice would save all of it, and only show a part."""

import uno
from com.sun.star.graphic.GraphicType import VECTOR
from com.sun.star.text import GraphicCrop

from office import properties

# Lengths are in hundredths of a millimetre.
INCH = 2540
SCREEN_DPI, PRINT_DPI = 96, 300
LONGEST_SIDE = 5000
JPEG_QUALITY = 95
SIDES = ["Top", "Bottom", "Left", "Right"]
# These pass for pixels, but are not.
DRAWINGS = {"image/svg+xml", "image/x-emf", "image/x-wmf", "application/pdf"}


def cut_pictures(office, shapes, directory):
    """A picture that was cropped to a shape is that shape's fill, which LibreOffice has cut already."""
    for picture in [shape.object for shape in shapes if shape.kind == "GraphicObjectShape"]:
        crop = picture.GraphicCrop
        graphic = picture.Graphic if any(getattr(crop, side) > 0 for side in SIDES) else None
        # A drawing has no size until it is loaded, which asking for its type does.
        if graphic and graphic.MimeType and min(size_of(graphic)) > 0:
            picture.Graphic, picture.GraphicCrop = cut_out(office, graphic, crop, directory / "saved.picture")


def cut_out(office, graphic, crop, path):
    """Gives the part that shows, and what is left of the crop: a negative one is a margin around the picture."""
    provider = office.create("com.sun.star.graphic.GraphicProvider")

    def saved(picture, mime, **data):
        filter_data = uno.Any("[]com.sun.star.beans.PropertyValue", properties(**data))
        provider.storeGraphic(picture, properties(URL=path.as_uri(), MimeType=mime, FilterData=filter_data))
        picture = provider.queryGraphic(properties(URL=path.as_uri()))
        path.unlink()
        return picture

    width, height = size_of(graphic)
    inside = GraphicCrop(*(max(getattr(crop, side), 0) for side in SIDES))
    shown = max(width - inside.Left - inside.Right, 1), max(height - inside.Top - inside.Bottom, 1)
    margins = GraphicCrop(*(min(getattr(crop, side), 0) for side in SIDES))
    if graphic.getType() == VECTOR or graphic.MimeType in DRAWINGS:
        # Only pixels can be cut.
        scale = min(PRINT_DPI / INCH, LONGEST_SIDE / max(width, height))
        graphic = saved(graphic, "image/png", PixelWidth=int(width * scale) + 1, PixelHeight=int(height * scale) + 1)
        inside = rescaled(inside, (width, height), size_of(graphic))
    mime = "image/jpeg" if graphic.MimeType == "image/jpeg" else "image/png"
    cut = saved(graphic, mime, GraphicCropLogic=inside, RemoveCropArea=True, Quality=JPEG_QUALITY)
    return cut, rescaled(margins, shown, size_of(cut))


def size_of(graphic):
    size, pixels = graphic.Size100thMM, graphic.SizePixel
    if size.Width and size.Height:
        return size.Width, size.Height
    return pixels.Width * INCH / SCREEN_DPI, pixels.Height * INCH / SCREEN_DPI


def rescaled(crop, old, new):
    across, down = new[0] / old[0], new[1] / old[1]
    return GraphicCrop(*map(round, [crop.Top * down, crop.Bottom * down, crop.Left * across, crop.Right * across]))
