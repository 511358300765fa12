"""Rewrites a docx that LibreOffice saved, so that Pandoc finds all of its text.

Pandoc reads only the body and the notes. Headers, footers, text boxes and diagrams are moved into the body.
What is hidden goes, and what Pandoc would skip becomes plain text.
"""

import os
import re
import zipfile
from xml.etree import ElementTree

import hidden
import numbering
from inlines import name_fonts, spell_out_answers, spell_out_ruby
from wordml import W, paragraph_of, parse, styles_by_id, value_of

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}chart"
PICTURE = "{http://schemas.openxmlformats.org/drawingml/2006/picture}pic"
DOCUMENT = "word/document.xml"
STORY = re.compile(r"word/(document|footnotes|endnotes|header\d+|footer\d+)\.xml")


def relationships_of(part):
    return f"word/_rels/{os.path.basename(part)}.rels"


def targets_of(relationships):
    return {entry.get("Id"): entry.get("Target") for entry in relationships}


def flatten(path):
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    styles = styles_by_id(parse(parts["word/styles.xml"]))
    stories = {name: as_shown(parse(xml), styles) for name, xml in parts.items() if STORY.fullmatch(name)}
    document = stories[DOCUMENT]
    relationships = parse(parts[relationships_of(DOCUMENT)])
    body = document.find(W + "body")
    if not value_of(parse(parts["word/settings.xml"]), "evenAndOddHeaders"):
        # A document keeps its header and footer for even pages after they are switched off.
        for reference in body.iterfind(f".//{W}sectPr/*[@{W}type='even']"):
            stories.pop(f"word/{targets_of(relationships)[reference.get(R + 'id')]}", None)
    body[:0] = margins(parts, stories, "header", relationships)
    body.extend(margins(parts, stories, "footer", relationships))
    lift_boxes(body, parts, targets_of(relationships))
    unwrap_pictures(body)
    parts.update({name: ElementTree.tostring(root, "utf-8") for name, root in stories.items()})
    parts[relationships_of(DOCUMENT)] = ElementTree.tostring(relationships, "utf-8")
    with zipfile.ZipFile(path, "w") as package:
        for name, data in parts.items():
            package.writestr(name, data)


def as_shown(root, styles):
    labels = numbering.take_marks(root)
    hidden.remove(root, styles)
    numbering.spell_out(labels)
    name_fonts(root, styles)
    spell_out_answers(root)
    spell_out_ruby(root)
    return root


def margins(parts, stories, kind, relationships):
    """The blocks of each different header or footer, but for those with only a page number."""
    found = {}
    for name in sorted(name for name in stories if re.fullmatch(rf"word/{kind}\d+\.xml", name)):
        root = stories[name]
        text = "".join(run.text or "" for run in root.iter(W + "t"))
        numbered = any("PAGE" in (code.text or "") for code in root.iter(W + "instrText"))
        if text in found or numbered and re.fullmatch(r"(?i)(page|of|[\W\d])*", text):
            continue
        found[text] = list(root)
        adopt_relationships(root, name, parts, relationships)
    return [block for blocks in found.values() for block in blocks]


def adopt_relationships(root, name, parts, relationships):
    """Each part numbers its own images and links from 1."""
    prefix = os.path.basename(name)
    for entry in parse(parts[relationships_of(name)]) if relationships_of(name) in parts else []:
        entry.set("Id", prefix + entry.get("Id"))
        relationships.append(entry)
    for element in root.iter():
        for key in [key for key in element.attrib if key.startswith(R)]:
            element.set(key, prefix + element.get(key))


def lift_boxes(container, parts, targets):
    """Puts what a box holds after the paragraph that it is anchored to."""
    children = []
    for child in container:
        children.append(child)
        if child.tag == W + "p":
            children.extend(take_boxes(child, parts, targets))
        else:
            lift_boxes(child, parts, targets)
    container[:] = children


def take_boxes(element, parts, targets):
    blocks = []
    for child in list(element):
        if child.tag == MC + "Fallback" or has_its_picture(child):
            element.remove(child)
        elif child.tag == W + "txbxContent":
            lift_boxes(child, parts, targets)
            blocks.extend(child)
            element.remove(child)
        elif R + "dm" in child.attrib:
            blocks.extend(diagram_text(parts.get(f"word/{targets.get(child.get(R + 'dm'))}", b"<none/>")))
        else:
            blocks.extend(take_boxes(child, parts, targets))
    return blocks


def unwrap_pictures(body):
    """Pandoc takes no picture that is saved as a choice, and no text from a run that also holds a drawing."""
    for parent in list(body.iter()):
        for index, run in reversed(list(enumerate(parent))):
            drawings = run.findall(f"{MC}AlternateContent") + run.findall(W + "drawing") if run.tag == W + "r" else []
            for drawing in reversed(drawings):
                run.remove(drawing)
                if drawing.find(f".//{PICTURE}") is not None:
                    own = ElementTree.Element(W + "r")
                    own.extend(drawing.findall(f"{MC}Choice/*") or [drawing])
                    parent.insert(index, own)


def has_its_picture(element):
    """`draw_objects` has put one before each chart and embedded object."""
    if element.tag == W + "drawing":
        return element.find(f"*/{A}graphic/{A}graphicData/{CHART}") is not None
    return element.tag == W + "object"


def diagram_text(xml):
    return [paragraph_of("".join(run.text or "" for run in line.iter(A + "t"))) for line in parse(xml).iter(A + "p")]
