"""Rewrites a docx that LibreOffice saved, so that Pandoc finds all of its text.

Pandoc reads only the body and the notes. Headers, footers, text boxes and diagrams are moved into the body,
and the answers of a form become text.
"""

import io
import os
import re
import zipfile
from xml.etree import ElementTree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}chart"
DOCUMENT = "word/document.xml"


def relationships_of(part):
    return f"word/_rels/{os.path.basename(part)}.rels"


def parse(xml):
    """Pandoc looks elements up by their usual prefixes, which ElementTree would replace."""
    events = ElementTree.iterparse(io.BytesIO(xml), ["start-ns"])
    for _, (prefix, uri) in events:
        if not re.fullmatch(r"ns\d+", prefix):
            ElementTree.register_namespace(prefix, uri)
    return events.root


def flatten(path):
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    document = parse(parts[DOCUMENT])
    relationships = parse(parts[relationships_of(DOCUMENT)])
    body = document.find(W + "body")
    body[:0] = margins(parts, "header", relationships)
    body.extend(margins(parts, "footer", relationships))
    spell_out_answers(body)
    lift_boxes(body, parts, {entry.get("Id"): entry.get("Target") for entry in relationships})
    parts[DOCUMENT] = ElementTree.tostring(document, "utf-8")
    parts[relationships_of(DOCUMENT)] = ElementTree.tostring(relationships, "utf-8")
    with zipfile.ZipFile(path, "w") as package:
        for name, data in parts.items():
            package.writestr(name, data)


def margins(parts, kind, relationships):
    """The blocks of each different header or footer, but for those with only a page number."""
    found = {}
    for name in sorted(name for name in parts if re.fullmatch(rf"word/{kind}\d+\.xml", name)):
        root = parse(parts[name])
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


def spell_out_answers(body):
    for parent in list(body.iter()):
        for index, run in reversed(list(enumerate(parent))):
            form = run.find(f"{W}fldChar/{W}ffData") if run.tag == W + "r" else None
            if form is not None and (answer := answer_of(form)):
                parent.insert(index, run_of(answer))


def answer_of(form):
    def value(path, absent):
        element = form.find(path)
        return absent if element is None else element.get(W + "val", "1")

    if form.find(W + "checkBox") is not None:
        checked = value(f"*/{W}checked", value(f"*/{W}default", "0"))
        return "☒" if checked in ("1", "true", "on") else "☐"
    choices = {str(index): entry.get(W + "val") for index, entry in enumerate(form.iter(W + "listEntry"))}
    return choices.get(value(f"*/{W}result", "0"))


def run_of(text):
    run = ElementTree.Element(W + "r")
    ElementTree.SubElement(run, W + "t").text = text
    return run


def paragraph_of(text):
    paragraph = ElementTree.Element(W + "p")
    paragraph.append(run_of(text))
    return paragraph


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


def has_its_picture(element):
    """`draw_objects` has put one before each chart and embedded object."""
    if element.tag == W + "drawing":
        return element.find(f"*/{A}graphic/{A}graphicData/{CHART}") is not None
    return element.tag == W + "object"


def diagram_text(xml):
    return [paragraph_of("".join(run.text or "" for run in line.iter(A + "t"))) for line in parse(xml).iter(A + "p")]
