"""Lays out a spreadsheet for paper."""

from com.sun.star.sheet.CellFlags import DATETIME, FORMULA, STRING, VALUE
from com.sun.star.sheet.FormulaResult import VALUE as NUMERIC_RESULT
from com.sun.star.text.textfield.Type import DOCINFO_TITLE, EXTENDED_FILE

from office import each, if_possible

# Lengths are in hundredths of a millimetre.
WIDEST_COLUMN = 12000
HEADERS_AND_FOOTERS = [f"{side}Page{end}Content" for side in ["Right", "Left", "First"] for end in ["Header", "Footer"]]


def lay_out(document, sheets, request):
    for sheet in sheets:
        reveal_cells(document, sheet)
    page_styles = document.StyleFamilies.getByName("PageStyles")
    for name in {sheet.PageStyle for sheet in sheets}:
        set_up_page(page_styles.getByName(name), request)


@if_possible
def reveal_cells(document, sheet):
    """On paper nobody can click a cell that is cut off or shows ###."""
    cursor = sheet.createCursor()
    cursor.gotoEndOfUsedArea(False)
    columns = [sheet.Columns.getByIndex(index) for index in range(cursor.RangeAddress.EndColumn + 1)]
    spare_width = sheet.Columns.getByIndex(sheet.Columns.Count - 1).Width
    if sheet.DrawPage.Count == 0 and all(column.Width == spare_width for column in columns):
        for column in columns:
            widen(column)
    else:
        shrink_crowded_cells(document, columns)


def widen(column):
    if not column.IsVisible:
        return
    width = column.Width
    column.OptimalWidth = True
    needed = column.Width
    column.Width = min(max(width, needed), WIDEST_COLUMN)
    if needed > WIDEST_COLUMN:
        column.IsTextWrapped = True


def shrink_crowded_cells(document, columns):
    """Keeps the author's layout. Text with an empty cell beside it runs on there, and needs no help."""
    crowded = []
    for index, column in enumerate(columns):
        crowded += column.queryContentCells(VALUE | DATETIME).RangeAddresses
        crowded += column.queryFormulaCells(NUMERIC_RESULT).RangeAddresses
        if index > 0:
            for beside in column.queryContentCells(VALUE | DATETIME | STRING | FORMULA).RangeAddresses:
                beside.StartColumn = beside.EndColumn = index - 1
                crowded.append(beside)
    if crowded:
        cells = document.createInstance("com.sun.star.sheet.SheetCellRanges")
        cells.addRangeAddresses(tuple(crowded), False)
        cells.ShrinkToFit = True


def set_up_page(style, request):
    if "landscape" in request:
        short, long = sorted([style.Width, style.Height])
        style.IsLandscape = request["landscape"]
        style.Width, style.Height = (long, short) if request["landscape"] else (short, long)
    if request.get("fitToWidth"):
        style.ScaleToPagesX = 1
        style.ScaleToPagesY = 0
    for name in HEADERS_AND_FOOTERS:
        remove_file_name(style, name)


def remove_file_name(style, name):
    """The worker's name for the file means nothing to its reader. A title field falls back on it too."""
    content = getattr(style, name)
    for text in [content.LeftText, content.CenterText, content.RightText]:
        for field in reversed(each(text.TextFields)):
            if field.getPropertyValue("TextFieldType") in (EXTENDED_FILE, DOCINFO_TITLE):
                text.removeTextContent(field)
                setattr(style, name, content)
