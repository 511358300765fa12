"""Calculates the formulas that a workbook left open, and tells of those that cannot be calculated.

Most stored results never come here as formulas: the worker has made plain cells of them.
"""

import re

from com.sun.star.sheet.CellFlags import DATETIME, FORMULA, STRING, VALUE
from com.sun.star.sheet.FormulaResult import ERROR

from findings import listed
from office import if_possible
from package import is_encrypted_xlsx, part_of

# #NULL!, #NUM! (twice), #VALUE!, #REF!, #DIV/0! and #N/A: any spreadsheet would show the same.
ORDINARY_ERRORS = {521, 502, 503, 519, 524, 532, 32767}
NEEDS_THE_OUTSIDE = re.compile(r"'#|\b(WEBSERVICE|DDE|INFO)\(")
# A stored error is loaded as a formula that has no operand.
STORED_ERROR = re.compile(r"=?(#[A-Z/0]+[!?]?)?")
FILE_NAME = r'CELL\(\s*"filename"[^()]*\)'
DYNAMIC_ARRAYS = b"XLDAPR"
# Each is asked about in a call of its own.
MOST_ERRORS_EXAMINED = 2000


def settle(document, request, shown, findings):
    """`shown` are the sheets that the output will hold."""
    was_automatic = document.isAutomaticCalculationEnabled()
    document.enableAutomaticCalculation(True)
    nameless = [cell for sheet in document.Sheets for cell in forget_file_name(sheet, request["input"])]
    if re.search(rb"""\bfullCalcOnLoad=["'](1|true)""", part_of(request["input"], "xl/workbook.xml")):
        if DYNAMIC_ARRAYS in part_of(request["input"], "xl/metadata.xml"):
            for sheet in document.Sheets:
                for cell in formulas_with(sheet, r"^\{="):
                    spill(sheet, cell)
        calculate_all(document)
    elif is_encrypted_xlsx(request["input"]) and stores_no_results(document):
        calculate_all(document)
    elif not was_automatic:
        document.calculate()
    failed = [cell for sheet in shown for cell in failed_cells(sheet)]
    names = {sheet.Name for sheet in shown}
    failed += [cell for cell in nameless if re.search(r"^$|\[\]|''#", cell.String) and cell.Spreadsheet.Name in names]
    document.enableAutomaticCalculation(was_automatic)
    if failed:
        places = listed([cell.AbsoluteName.replace("$", "").replace(".", "!", 1) for cell in failed])
        advice = "Calculate the workbook in the program that made it, and paste these cells as values."
        findings.warn("value_not_calculated", f"The formula in {places} could not be calculated. {advice}")


def stores_no_results(document):
    blocks = (cells for sheet in document.Sheets for cells in sheet.queryContentCells(FORMULA))
    return not any(any(row) for cells in blocks for row in cells.DataArray)


@if_possible
def spill(sheet, cell):
    """A library gives a dynamic array one cell, and leaves its size to Excel. LibreOffice would show the first value."""
    cursor = sheet.createCursorByRange(cell)
    cursor.collapseToCurrentArray()
    if cursor.AbsoluteName != cell.AbsoluteName:
        return
    formula, area = cell.Formula[2:-1], cell
    try:
        size = []
        for measure in ("COLUMNS", "ROWS"):
            cell.ArrayFormula = f"={measure}({formula})"
            size.append(max(int(cell.Value), 1))
        cursor.collapseToSize(*size)
        if cursor.queryContentCells(VALUE | DATETIME | STRING | FORMULA).RangeAddresses == (cell.RangeAddress,):
            area = cursor
    finally:
        area.ArrayFormula = f"={formula}"


def calculate_all(document):
    """Where a formula cannot be calculated, its stored result is better than an error. A stored 0 is no result."""
    stored = [
        (sheet, [(cells.RangeAddress, cells.DataArray) for cells in sheet.queryContentCells(FORMULA)])
        for sheet in document.Sheets
    ]
    document.calculateAll()
    for sheet, blocks in stored:
        for cell in failed_cells(sheet):
            value = value_at(blocks, cell.CellAddress)
            if value:
                put_back(cell, value)


def value_at(blocks, address):
    for area, rows in blocks:
        if area.StartRow <= address.Row <= area.EndRow and area.StartColumn <= address.Column <= area.EndColumn:
            return rows[address.Row - area.StartRow][address.Column - area.StartColumn]
    return None


@if_possible
def put_back(cell, value):
    # Putting back one result may have mended those that depend on it.
    if cell.getError():
        cell.DataArray = ((value,),)


def failed_cells(sheet):
    cells = sheet.queryFormulaCells(ERROR).Cells.createEnumeration()
    return [cell for _, cell in zip(range(MOST_ERRORS_EXAMINED), cells) if has_failed(cell)]


def has_failed(cell):
    formula = cell.Formula
    if STORED_ERROR.fullmatch(formula):
        return False
    return cell.getError() not in ORDINARY_ERRORS or NEEDS_THE_OUTSIDE.search(formula) is not None


def forget_file_name(sheet, path):
    """CELL("filename") would give the worker's path. It is mostly asked for the sheet's name, which stays."""
    cells = formulas_with(sheet, FILE_NAME)
    name = ("''#$" if path.endswith(".ods") else "[]") + sheet.Name.replace('"', '""')
    for cell in cells:
        cell.Formula = re.sub(FILE_NAME, lambda _: f'"{name}"', cell.Formula, flags=re.IGNORECASE)
    return cells


def formulas_with(sheet, pattern):
    formulas = sheet.queryContentCells(FORMULA)
    if formulas.Count == 0:
        return []
    search = formulas.createSearchDescriptor()
    search.SearchRegularExpression, search.SearchString = True, pattern
    found = formulas.findAll(search)
    return list(found.Cells) if found else []
