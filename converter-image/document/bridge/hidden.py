"""Keeps hidden text from Pandoc, which would show it."""

from office import each
from wordml import W, from_style, value_of

FIELD = "com.sun.star.text.textfield."
SHOWN = {W + name for name in ["drawing", "pict", "object", "sym", "footnoteReference", "endnoteReference", "ffData"]}
SHOWN.add("{http://schemas.openxmlformats.org/officeDocument/2006/math}oMath")


def mark(document):
    """OpenDocument has more ways to hide text than a docx. They become the one that it has."""
    for field in each(document.TextFields):
        if field.supportsService(FIELD + "HiddenParagraph") and field.IsHidden:
            paragraph = field.Anchor.Text.createTextCursorByRange(field.Anchor)
            paragraph.gotoStartOfParagraph(False)
            paragraph.gotoEndOfParagraph(True)
            paragraph.CharHidden = True
        elif field.supportsService(FIELD + "HiddenText") and field.IsHidden:
            field.Anchor.CharHidden = True
    for section in document.TextSections:
        if not section.IsVisible and (not section.Condition or not section.IsCurrentlyVisible):
            section.Anchor.CharHidden = True


def remove(root, styles):
    """Takes the hidden runs out of a part of a docx, and the paragraphs, rows and tables that held nothing else."""

    def in_style(name):
        return from_style(styles, name, lambda style: value_of(style, "rPr/vanish"))

    def is_hidden(run, inherited):
        return (value_of(run, "rPr/vanish") or in_style(value_of(run, "rPr/rStyle")) or inherited) in ("true", "1")

    def prune(element, inherited):
        """Says whether anything went."""
        if element.tag == W + "p":
            inherited = in_style(value_of(element, "pPr/pStyle"))
        kept, pruned = [], False
        for child in element:
            if child.tag == W + "r" and is_hidden(child, inherited):
                # The rest of a field may be shown, and needs its start and its end.
                child[:] = [part for part in child if is_field_frame(part)]
                pruned = True
            elif child.tag == W + "tr" and value_of(child, "trPr/del"):
                # Pandoc accepts the deletion of the row's text, and would leave the row.
                pruned = True
                continue
            elif prune(child, inherited):
                pruned = True
                if child.tag in (W + "p", W + "tr", W + "tbl") and not shows_anything(child):
                    continue
            kept.append(child)
        element[:] = kept
        return pruned

    prune(root, None)


def is_field_frame(part):
    return part.tag in (W + "fldChar", W + "instrText") and part.find(W + "ffData") is None


def shows_anything(block):
    return any(part.tag in SHOWN or part.tag == W + "t" and (part.text or "").strip() for part in block.iter())
