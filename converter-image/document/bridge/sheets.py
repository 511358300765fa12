"""Prepares a spreadsheet for export."""

import shutil
from pathlib import Path

from com.sun.star.sheet.CellFlags import DATETIME, FORMULA, STRING, VALUE

import formulas
from findings import listed
from office import Refusal, properties
from package import is_encrypted_xlsx
from sheet_objects import hide_notes, keep_links_relative, warn_of_lost_objects
from sheet_pages import lay_out

# Commas, double quotes, UTF-8, and cells as they are shown.
CSV_OPTIONS = "44,34,76,1,,0,false,true,true,false,false"
LONGEST_EXCEL_NAME = 31
# The worker mends a workbook before LibreOffice opens it, and cannot read one that is encrypted.
WITHOUT_PASSWORD = "To keep them, save the workbook without its password."


def prepare(document, request, findings):
    sheets = open_sheets(document, request, findings)
    ending = Path(request["output"]).suffix
    if "sheet" in request:
        show_only(document, sheets, find(sheets, request["sheet"]))
    visible = [sheet for sheet in sheets if sheet.IsVisible]
    formulas.settle(document, request, visible, findings)
    warn_of_lost_objects(visible, ending, findings)
    if is_encrypted_xlsx(request["input"]) and document.DatabaseRanges.Count > 0:
        findings.warn("appearance_changed", f"Tables are drawn without their styles. {WITHOUT_PASSWORD}")
    if ending not in (".xlsx", ".ods"):
        warn_of_rebuilt_pivots(visible, request, findings)
    if ending == ".ods":
        for sheet in sheets:
            keep_links_relative(document, sheet)
    if ending in (".xlsx", ".ods"):
        longest = LONGEST_EXCEL_NAME if ending == ".xlsx" else None
        findings.output["sheets"] = [sheet.Name[:longest] for sheet in sheets]
    elif ending == ".pdf":
        for sheet in visible:
            hide_notes(document, sheet)
        lay_out(document, visible, request)
        # A link to a file beside the workbook would get the worker's directory.
        request["exportFilter"]["FilterData"]["ExportLinksRelativeFsys"] = True


def save_as_csv(document, output, request, findings):
    sheets = open_sheets(document, request, findings)
    sheet = find(sheets, request["sheet"]) if "sheet" in request else first_of(sheets, findings)
    formulas.settle(document, request, [sheet], findings)
    warn_of_rebuilt_pivots([sheet], request, findings)
    store_csv(document, sheet, output, request)


def store_csv(document, sheet, output, request):
    """Told which sheet to save, the filter adds the sheet's name to the file's."""
    directory = output.with_name("sheet")
    directory.mkdir()
    arguments = properties(**request["exportFilter"], FilterOptions=f"{CSV_OPTIONS},{sheet.RangeAddress.Sheet + 1}")
    document.storeToURL((directory / output.name).as_uri(), arguments)
    max(directory.iterdir(), key=lambda path: path.stat().st_size).rename(output)
    shutil.rmtree(directory)


def open_sheets(document, request, findings):
    # A file that asks to be opened read-only would ignore every change.
    document.IsChangeReadOnlyEnabled = True
    sheets = list(document.Sheets)
    # A flat file is the worker's own, made of delimited text or of a page's tables.
    if not request["input"].endswith(".fods"):
        findings.input["sheets"] = [sheet.Name for sheet in sheets]
    return sheets


def warn_of_rebuilt_pivots(shown, request, findings):
    is_from_excel = not request["input"].endswith(".ods")
    if "password" in request and is_from_excel and any(sheet.DataPilotTables.Count for sheet in shown):
        findings.warn("appearance_changed", f"Pivot tables lose their own labels and layout. {WITHOUT_PASSWORD}")


def first_of(sheets, findings):
    filled = [s for s in sheets if s.IsVisible and s.queryContentCells(VALUE | DATETIME | STRING | FORMULA).Count > 0]
    first, *others = filled or [next(sheet for sheet in sheets if sheet.IsVisible)]
    if others:
        names = listed([f'"{sheet.Name}"' for sheet in others])
        advice = "Choose another with the option sheet."
        findings.warn("content_omitted", f'The csv holds the sheet "{first.Name}", and not {names}. {advice}')
    return first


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
