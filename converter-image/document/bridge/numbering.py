"""Spells out the numbers that Pandoc would drop or change, though the text refers to them: `2.1`, `Article IV`.

Only LibreOffice knows a paragraph's number. `mark` writes it into the text, between characters that no text may hold,
and `spell_out` finds it there in the saved docx.
"""

import re

from office import if_possible
from wordml import W, add, run_of

MARK = re.compile("\ufdd0(.)(.*?)\ufdd1")
HEADING, PARAGRAPH, INSIDE_ITEM = "HPI"
DIGITS = re.compile(r"[1-9]\d*[.)]")
DIGITS_OR_LETTERS = re.compile(r"\(?([1-9]\d*|[a-zA-Z]|[ivxlc]+|[IVXLC]+)[.)]")


@if_possible
def mark(document, target):
    """A level stays a list if the target can count in its way, and in that of the levels above it."""
    countable = DIGITS if target == "md" else DIGITS_OR_LETTERS
    items = numbered_paragraphs(document)
    uncountable = {level for _, label, level in items if not countable.fullmatch(label)}
    spelled_from, has_parent = None, False
    for start, label, level in items:
        depth = level[1]
        if spelled_from is None or depth <= spelled_from:
            spelled_from = depth if level in uncountable else None
        if start.OutlineLevel > 0:
            role, spelled_from, has_parent = HEADING, None, False
        elif spelled_from is None:
            has_parent = True
            continue
        else:
            has_parent = has_parent and spelled_from > 0
            role = INSIDE_ITEM if has_parent else PARAGRAPH
        start.Text.insertString(start.Start, f"\ufdd0{role}{label}\ufdd1", False)


def numbered_paragraphs(document):
    """Unlike a walk through the body, a search reaches tables, boxes and notes."""
    search = document.createSearchDescriptor()
    search.SearchRegularExpression = True
    starts = []
    # Only a search of its own finds the empty paragraphs, such as an `Article IV` above its title.
    for search.SearchString in ["^.", "^$"]:
        starts += document.findAll(search)
    labelled = [(start, start.ListLabelString.strip()) for start in starts + empty_first_cells(document)]
    return [(start, label, (start.ListId, start.NumberingLevel)) for start, label in labelled if is_number(label)]


def empty_first_cells(document):
    """No search finds these, and they hold the numbers of a table's rows."""
    tables = document.TextTables
    cells = [table.getCellByName(name) for table in tables for name in table.CellNames if re.fullmatch(r"A\d+", name)]
    return [cell.createTextCursor() for cell in cells if not cell.String]


def is_number(label):
    return any(letter.isalnum() for letter in label)


def take_marks(root):
    """Removes the marks, and gives the role and the label of each paragraph that had one."""
    labels = {}
    # A text box is inside a paragraph, and its own come first.
    for paragraph in reversed(list(root.iter(W + "p"))):
        texts = [text for text in paragraph.iter(W + "t") if text.text]
        for found in reversed(list(MARK.finditer("".join(text.text for text in texts)))):
            labels[paragraph] = found.groups()
            erase(texts, *found.span())
    return labels


def erase(texts, start, end):
    """LibreOffice saves a mark in several runs."""
    for text in texts:
        length = len(text.text)
        text.text = text.text[: max(start, 0)] + text.text[max(end, 0) :]
        start, end = start - length, end - length


def spell_out(labels):
    for paragraph, (role, label) in labels.items():
        settings = paragraph.find(W + "pPr")
        unwanted = ["numPr", "ind"] if role == HEADING else ["numPr", "ind", "pStyle"]
        settings[:] = [setting for setting in settings if setting.tag.removeprefix(W) not in unwanted]
        if role != PARAGRAPH:
            # Pandoc takes an item of no list for a further paragraph of the item before it.
            numbering = add(settings, "numPr")
            add(numbering, "ilvl", "0")
            add(numbering, "numId", "0")
        paragraph.insert(1, run_of(f"{label} "))
