"""Finds which letters a document shows in which font. All three applications say so alike, in flat OpenDocument."""

import re
from collections import defaultdict
from xml.parsers import expat

from office import properties

FILTERS = {
    "com.sun.star.text.TextDocument": "OpenDocument Text Flat XML",
    "com.sun.star.sheet.SpreadsheetDocument": "OpenDocument Spreadsheet Flat XML",
    "com.sun.star.presentation.PresentationDocument": "OpenDocument Presentation Flat XML",
}
# By element: the attributes that name its styles, the weakest first, with the family of each.
STYLED = {
    "text:p": {"text:style-name": "paragraph"},
    "text:h": {"text:style-name": "paragraph"},
    "text:span": {"text:style-name": "text"},
    "table:table": {"table:style-name": "table"},
    "table:table-cell": {"table:style-name": "table-cell"},
    "draw:page": {"draw:style-name": "drawing-page"},
}
SHAPE_STYLES = {"draw:style-name": "graphic", "presentation:style-name": "presentation"}
UNPRINTED = {"office:annotation", "officeooo:annotation", "presentation:notes", "text:tracked-changes"}
UNPRINTED |= {"office:binary-data", "draw:object", "svg:title", "svg:desc", "style:handout-master"}
HIDING = {"text:display": "none", "table:display": "false", "presentation:visibility": "hidden"}
FAMILIES = {"": "fo:font-family", "-asian": "style:font-family-asian", "-complex": "style:font-family-complex"}
SCRIPTS = {
    "-asian": re.compile("[\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"),
    "-complex": re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufeff]"),
}


def read_lettering(document, path):
    """Gives a set of letters for each font. `path` is for a file that is removed again."""
    name = next(name for service, name in FILTERS.items() if document.supportsService(service))
    document.storeToURL(path.as_uri(), properties(FilterName=name))
    reader = Reader()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.enter, reader.leave
    parser.CharacterDataHandler = reader.read
    with open(path, "rb") as file:
        parser.ParseFile(file)
    path.unlink()
    return reader.lettering


class Reader:
    def __init__(self):
        self.lettering = defaultdict(set)
        self.faces = {}
        # By family and name: the attributes of a style and of its properties. A family's default has no name.
        self.styles = {}
        self.defining = None
        self.column_styles, self.column = [], 0
        # For each open element: what holds for the text inside it.
        self.looks = [{}]

    def enter(self, tag, attributes):
        look = self.looks[-1]
        if look.get("hidden") or is_unprinted(tag, attributes):
            look = {"hidden": True}
        elif tag == "style:font-face":
            self.faces[attributes["style:name"]] = attributes.get("svg:font-family", "")
        elif tag in ("style:style", "style:default-style"):
            self.defining = self.styles[attributes.get("style:family"), attributes.get("style:name")] = attributes
        elif self.defining is not None:
            self.defining.update(self.with_families(attributes) if tag.endswith("-properties") else {})
        else:
            look = self.styled(look, tag, self.follow_columns(tag, attributes))
        self.looks.append(look)

    def leave(self, tag):
        self.looks.pop()
        if tag in ("style:style", "style:default-style"):
            self.defining = None

    def with_families(self, attributes):
        """A style names a declared face or a family. Under one key, either overrides what it inherits."""
        families = {
            f"font{script}": self.faces.get(attributes.get(f"style:font-name{script}")) or attributes.get(family)
            for script, family in FAMILIES.items()
        }
        return {**attributes, **{key: family for key, family in families.items() if family}}

    def follow_columns(self, tag, attributes):
        """A cell that names no style has that of its column."""
        count = int(attributes.get("table:number-columns-repeated", 1))
        if tag == "table:table":
            self.column_styles = []
        elif tag == "table:table-column":
            self.column_styles += [attributes.get("table:default-cell-style-name")] * count
        elif tag == "table:table-row":
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += count
            if self.column - count < len(self.column_styles):
                return {"table:style-name": self.column_styles[self.column - count], **attributes}
        return attributes

    def styled(self, look, tag, attributes):
        for attribute, family in STYLED.get(tag, SHAPE_STYLES).items():
            if attributes.get(attribute):
                look = {**self.styles.get((family, None), {}), **look, **self.inherited(family, attributes[attribute])}
        if is_hiding(look):
            return {"hidden": True}
        return {**look, "prose": True} if tag in ("text:p", "text:h") else look

    def inherited(self, family, name):
        style = self.styles.get((family, name), {})
        parent = style.get("style:parent-style-name")
        return {**self.inherited(family, parent), **style} if parent and parent != name else style

    def read(self, text):
        look = self.looks[-1]
        for letter in set(text) if look.get("prose") else []:
            script = next((suffix for suffix, pattern in SCRIPTS.items() if pattern.match(letter)), "")
            if family := look.get(f"font{script}"):
                self.lettering[re.split("[,;]", family)[0].strip("'\" ")].add(letter)


def is_hiding(attributes):
    return any(attributes.get(name) == value for name, value in HIDING.items())


def is_unprinted(tag, attributes):
    """What a slide master holds in its placeholders is only a prompt."""
    is_prompt = attributes.get("presentation:placeholder") == "true" or (
        attributes.get("draw:layer") == "backgroundobjects" and "presentation:class" in attributes
    )
    collapsed = tag == "table:table-row" and attributes.get("table:visibility", "visible") != "visible"
    return tag in UNPRINTED or is_prompt or collapsed or tag == "text:section" and is_hiding(attributes)
