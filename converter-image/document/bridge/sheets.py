"""Prepares a spreadsheet for export."""

from com.sun.star.sheet.CellFlags import DATETIME, FORMULA, STRING, VALUE
from com.sun.star.sheet.FormulaResult import VALUE as NUMERIC_RESULT
from com.sun.star.text.textfield.Type import DOCINFO_TITLE, EXTENDED_FILE

from office import Refusal, each, if_possible, properties

# Lengths are in hundredths of a millimetre.
WIDEST_COLUMN = 12000
# Commas, double quotes, UTF-8, and cells as they are shown.
CSV_OPTIONS = "44,34,76,1,,0,false,true,true,false,false"
HEADERS_AND_FOOTERS = [f"{side}Page{end}Content" for side in ["Right", "Left", "First"] for end in ["Header", "Footer"]]


def prepare(document, request, findings):
    # A file that asks to be opened read-only would ignore every change.
    document.IsChangeReadOnlyEnabled = True
    sheets = list(document.Sheets)
    if "sheet" in request:
        show_only(document, sheets, find(sheets, request["sheet"]))
    if not request["output"].endswith(".pdf"):
        return
    visible = [sheet for sheet in sheets if sheet.IsVisible]
    for sheet in visible:
        reveal_cells(document, sheet)
    page_styles = document.StyleFamilies.getByName("PageStyles")
    for name in {sheet.PageStyle for sheet in visible}:
        set_up_page(page_styles.getByName(name), request)


def save_as_csv(document, output, request, findings):
    """Told which sheet to save, the filter adds the sheet's name to the file's."""
    sheets = list(document.Sheets)
    sheet = find(sheets, request["sheet"]) if "sheet" in request else next(s for s in sheets if s.IsVisible)
    directory = output.with_name("sheet")
    directory.mkdir()
    arguments = properties(**request["exportFilter"], FilterOptions=f"{CSV_OPTIONS},{sheet.RangeAddress.Sheet + 1}")
    document.storeToURL((directory / output.name).as_uri(), arguments)
    max(directory.iterdir(), key=lambda path: path.stat().st_size).rename(output)


def find(sheets, wanted):
    """A name wins over a number, as sheets are often named after years."""
    names = [sheet.Name for sheet in sheets]
    for keys in [names, [name.casefold() for name in names], [str(n + 1) for n in range(len(names))]]:
        for key in [wanted, wanted.casefold()]:
            if key in keys:
                return sheets[keys.index(key)]
    raise Refusal("no_such_sheet", names)


def show_only(document, sheets, chosen):
    """Hiding the others, unlike removing them, keeps the formulas that refer to them."""
    chosen.IsVisible = True
    document.CurrentController.setActiveSheet(chosen)
    for sheet in sheets:
        if sheet.Name != chosen.Name:
            sheet.IsVisible = False
    if [sheet.Name for sheet in sheets if sheet.IsVisible] != [chosen.Name]:
        raise Refusal("fixed_sheets")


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
