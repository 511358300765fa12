"""Reads and builds the XML of a docx."""

import io
import re
from xml.etree import ElementTree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def parse(xml):
    """Pandoc looks elements up by their usual prefixes, which ElementTree would replace."""
    events = ElementTree.iterparse(io.BytesIO(xml), ["start-ns"])
    for _, (prefix, uri) in events:
        if not re.fullmatch(r"ns\d+", prefix):
            ElementTree.register_namespace(prefix, uri)
    return events.root


def value_of(element, path):
    """None where nothing is at the path. A switch that is there without a value is on."""
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(W + "val", "true")


def styles_by_id(styles):
    return {style.get(W + "styleId"): style for style in styles.iter(W + "style")}


def from_style(styles, name, read):
    """What `read` finds in the named style, or in the nearest that it is based on."""
    style = styles.get(name)
    return None if style is None else read(style) or from_style(styles, value_of(style, "basedOn"), read)


def add(parent, name, value=None):
    return ElementTree.SubElement(parent, W + name, {} if value is None else {W + "val": value})


def run_of(text):
    run = ElementTree.Element(W + "r")
    add(run, "t").text = text
    return run


def paragraph_of(text):
    paragraph = ElementTree.Element(W + "p")
    paragraph.append(run_of(text))
    return paragraph
