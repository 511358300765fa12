"""Lists what slides and sheets show as the blocks of `blocks.ts`, a line of JSON for each."""

import csv
import json
import math

from com.sun.star.style.NumberingType import BITMAP, CHAR_SPECIAL, NUMBER_NONE

import sheets
from findings import listed
from office import each
from shapes import SLIDES

PICTURES = {"GraphicObjectShape", "MediaShape", "OLE2Shape"}
# A note on a cell, and a slide's number.
LEFT_OUT = {"CaptionShape", "SlideNumberShape"}
# In hundredths of a millimetre. Shapes whose tops are this near are read from left to right.
LEVEL = 1000


def write(document, output, request, findings):
    pictured = []
    blocks = of_slides if document.supportsService(SLIDES) else of_sheets
    with open(output.with_name("outline.jsonl"), "w") as file:
        for place, block in blocks(document, output, request, findings):
            if block["kind"] == "picture":
                pictured.append(place)
            else:
                print(json.dumps(block), file=file)
    if pictured:
        places = listed(list(dict.fromkeys(pictured)))
        findings.warn("content_omitted", f"The pictures, videos and embedded files on {places} are left out.")


def of_slides(document, _output, _request, findings):
    findings.input["pages"] = document.DrawPages.Count
    repeated = set()
    for number, slide in enumerate(document.DrawPages, 1):
        if not slide.Visible:
            continue
        shapes = [shape for shape in shown(slide) if is_on(slide, shape)]
        title = next((shape for shape in shapes if kind_of(shape) == "TitleTextShape" and shape.String.strip()), None)
        blocks = [heading(title.String if title else f"Slide {number}")]
        blocks += [block for shape in shapes if shape is not title for block in of_shape(shape)]
        blocks += [paragraph(text) for text in dict.fromkeys(background_of(slide)) if text not in repeated]
        repeated.update(background_of(slide))
        yield from ((f"slide {number}", block) for block in blocks)


def background_of(slide):
    """The words that many slides share: their footer, and those of their master that are no placeholders."""
    shapes = shown(slide.MasterPage) if slide.IsBackgroundObjectsVisible else []
    own = [shape for shape in shapes if shape.ShapeType.startswith("com.sun.star.drawing.") and is_on(slide, shape)]
    texts = [getattr(shape, "String", "") for shape in own] + [slide.FooterText if slide.IsFooterVisible else ""]
    return [text for text in texts if text.strip()]


def of_sheets(document, output, request, findings):
    sheets.prepare(document, request, findings)
    for sheet in document.Sheets:
        if not sheet.IsVisible:
            continue
        place = f"the sheet {sheet.Name}"
        yield place, heading(sheet.Name)
        sheets.store_csv(document, sheet, output, request)
        yield from ((place, block) for block in of_cells(sheet, output))
        output.unlink()
        yield from ((place, block) for shape in shown(sheet.DrawPage) for block in of_shape(shape))


def of_cells(sheet, path):
    """One table, without hidden or empty rows and columns. Titles that stand above it are paragraphs."""
    ranges = sheet.queryVisibleCells().RangeAddresses
    rows, columns = set(), set()
    for start, end in {(area.StartRow, area.EndRow) for area in ranges}:
        rows.update(range(start, end + 1))
    for start, end in {(area.StartColumn, area.EndColumn) for area in ranges}:
        columns.update(range(start, end + 1))

    def filled_rows():
        with open(path, newline="", encoding="utf-8-sig") as file:
            for row in (row for index, row in enumerate(csv.reader(file)) if index in rows):
                if cells := {column: text for column, text in enumerate(row) if column in columns and text.strip()}:
                    yield cells

    csv.field_size_limit(2**31 - 1)
    used = sorted({column for cells in filled_rows() for column in cells})
    is_first = True
    for cells in filled_rows():
        if is_first and len(used) > 2 and list(cells) == used[:1]:
            yield paragraph(cells[used[0]])
        else:
            yield {"kind": "row", "isFirst": is_first, "cells": [cells.get(column, "") for column in used]}
            is_first = False


def shown(container):
    """The shapes in reading order, with the members of a group in its place."""
    shapes = [container.getByIndex(index) for index in range(container.Count)]
    for shape in sorted(shapes, key=lambda shape: (round(shape.Position.Y / LEVEL), shape.Position.X)):
        if not getattr(shape, "Visible", True) or getattr(shape, "IsEmptyPresentationObject", False):
            continue
        if kind_of(shape) == "GroupShape":
            yield from shown(shape)
        elif kind_of(shape) not in LEFT_OUT:
            yield shape


def is_on(slide, shape):
    area = shape.BoundRect
    return -area.Width < area.X < slide.Width and -area.Height < area.Y < slide.Height


def of_shape(shape):
    kind = kind_of(shape)
    if kind == "TableShape":
        return of_table(shape.Model)
    if kind in ("OLE2Shape", "ChartShape") and hasattr(shape.Model, "HasMainTitle"):
        return of_chart(shape.Model)
    return [*([{"kind": "picture"}] if kind in PICTURES else []), *of_text(shape)]


def of_table(table):
    rows = [[table.getCellByPosition(x, y) for x in range(table.ColumnCount)] for y in range(table.RowCount)]
    return as_rows([["" if cell.isMerged() else cell.String for cell in row] for row in rows])


def of_chart(chart):
    """Its titles, and the values that it draws as a table."""
    data, diagram = chart.Data, chart.Diagram
    owners = [(chart, "HasMainTitle", "Title"), (chart, "HasSubTitle", "SubTitle")]
    owners += [(diagram, f"Has{axis}AxisTitle", f"{axis}AxisTitle") for axis in "XY"]
    titles = [paragraph(getattr(owner, name).String) for owner, has, name in owners if getattr(owner, has, False)]
    rows = [[name, *map(as_number, values)] for name, values in zip(data.getRowDescriptions(), data.getData())]
    return titles + as_rows([["", *data.getColumnDescriptions()], *rows])


def as_number(value):
    """A chart marks a gap with the least positive number."""
    return "" if math.isnan(value) or 0 < value < 1e-300 else f"{value:.15g}"


def as_rows(rows):
    width = max(map(len, rows), default=0)
    return [{"kind": "row", "isFirst": y == 0, "cells": row + [""] * (width - len(row))} for y, row in enumerate(rows)]


def of_text(shape):
    counts = {}
    for line in each(shape) if getattr(shape, "String", "").strip() else []:
        if not line.String.strip():
            continue
        text, depth, rule = [piece_of(portion) for portion in each(line)], line.NumberingLevel or 0, list_rule_of(line)
        counts = {level: count for level, count in counts.items() if level <= depth}
        style = rule.get("NumberingType", NUMBER_NONE)
        if style in (NUMBER_NONE, CHAR_SPECIAL, BITMAP):
            counts.pop(depth, None)
            yield paragraph(text) if style == NUMBER_NONE else {"kind": "item", "depth": depth, "text": text}
        else:
            counts[depth] = counts.get(depth, rule.get("StartWith", 1) - 1) + 1
            yield {"kind": "item", "depth": depth, "number": counts[depth], "text": text}


def list_rule_of(line):
    if line.NumberingLevel is None or line.NumberingLevel < 0 or not line.NumberingIsNumber:
        return {}
    return {entry.Name: entry.Value for entry in line.NumberingRules.getByIndex(line.NumberingLevel)}


def piece_of(portion):
    return {"text": portion.String, "link": getattr(portion.TextField, "URL", "")}


def kind_of(shape):
    return shape.ShapeType.rpartition(".")[2]


def heading(text):
    return {"kind": "heading", "level": 1, "text": text}


def paragraph(text):
    return {"kind": "paragraph", "text": text}
