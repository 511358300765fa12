"""Warns of fonts and characters that a PDF lacks."""

import bisect
import functools
import mmap
import re
import subprocess
import unicodedata

from findings import listed
from lettering import read_lettering
from office import if_possible
from shapes import TEXT
from stand_ins import TWINS

# LibreOffice draws these from OpenSymbol.
SYMBOL_FONTS = ["Symbol", "Wingdings", "Wingdings 2", "Wingdings 3", "Webdings", "StarSymbol", "MT Extra"]
# The others are written by Pandoc or by the worker, or name fonts only as wishes.
SOURCES_WITH_FONTS = {"docx", "doc", "odt", "rtf", "pptx", "ppt", "odp", "xlsx", "xls", "ods"}


def key(name):
    return re.sub(r"\W", "", name).casefold()


AT_HOME = {key(name) for name in [*TWINS, *sum(TWINS.values(), []), *SYMBOL_FONTS, "OpenSymbol"]}


@if_possible
def check(document, shapes, pdf, request, findings):
    """Finding each letter's font takes as long as the conversion, so the PDF and the bare text are asked first."""
    embedded = embedded_fonts(pdf)
    names_fonts = request.get("source") in SOURCES_WITH_FONTS
    if not (names_fonts and embedded - AT_HOME) and not any(map(lacks_glyph, set(bare_text(document, shapes)))):
        return
    lettering = read_lettering(document, pdf.with_name("saved.xml"))
    missing = sorted(font for font, letters in lettering.items() if is_missed(font, letters, embedded))
    if missing and names_fonts:
        subject = f"The font {missing[0]} is" if len(missing) == 1 else f"The fonts {listed(missing)} are"
        effect = "The text is set in a font of other widths, so lines and pages may break elsewhere."
        findings.warn("font_substituted", f"{subject} not installed. {effect} A font that the file embeds is used.")
    # A font that the file embeds may have glyphs that no installed one has.
    drawn_here = [letters for font, letters in lettering.items() if not is_brought_along(font, embedded)]
    blank = sorted(filter(lacks_glyph, set().union(*drawn_here)))
    if blank:
        codes = listed([f"U+{ord(letter):04X}" for letter in blank])
        findings.warn("font_substituted", f"No installed font can draw {codes}, so a gap or a box is shown there.")


def embedded_fonts(pdf):
    with open(pdf, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return {key(name.decode()) for name in re.findall(rb"/BaseFont ?/(?:[A-Z]{6}\+)?(\w+)", data)}


def bare_text(document, shapes):
    if document.supportsService(TEXT):
        return document.Text.String
    return "".join(getattr(shape.object, "String", "") for shape in shapes)


def is_missed(font, letters, embedded):
    """Ideographs are square in every font."""
    has_widths = any(unicodedata.east_asian_width(letter) not in "WF" and letter.isalnum() for letter in letters)
    known = key(font) in AT_HOME or key(font) in installed()[0] or is_brought_along(font, embedded)
    return has_widths and not known


def is_brought_along(font, embedded):
    name = key(font)
    return name not in AT_HOME and name not in installed()[0] and bool({name, f"{name}regular", f"{name}mt"} & embedded)


def lacks_glyph(letter):
    """Symbol fonts have their own use for U+F000 to U+F0FF."""
    code = ord(letter)
    if code < 0x250 or 0xF000 <= code <= 0xF0FF or unicodedata.category(letter) in ("Cf", "Mn", "Zs", "Zl", "Zp"):
        return False
    return bisect.bisect(installed()[1], code) % 2 == 0


@functools.cache
def installed():
    """The names of all families, and the codes at which the spans of characters that they cover start and stop."""
    listing = subprocess.check_output(["fc-list", "--format", r"%{family}\t%{charset}\n"], text=True)
    names, spans, edges = set(), set(), []
    for families, charset in (line.split("\t") for line in listing.splitlines()):
        names.update(map(key, families.split(",")))
        spans.update(charset.split())
    for first, last in sorted((int(span.split("-")[0], 16), int(span.split("-")[-1], 16)) for span in spans):
        if edges and first <= edges[-1]:
            edges[-1] = max(edges[-1], last + 1)
        else:
            edges += [first, last + 1]
    return names, edges
