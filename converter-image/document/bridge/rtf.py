"""Mends the links of an RTF file, on its way in and on its way out."""

import re

# Word stores a copy of the picture as the result, unless the field has the switch `\d`.
LINKED_PICTURE = re.compile(rb"INCLUDEPICTURE.{0,4000}?\\fldrslt(?=(.{0,1000}))", re.S)


def disarmed(data):
    """The reader opens this field's file itself, past the gate. With its I as an escape, it is mere text."""
    return data.replace(b"INCLUDEPICTURE", rb"\'49NCLUDEPICTURE")


def count_linked_pictures(data):
    return sum(rb"\pict" not in result for result in LINKED_PICTURE.findall(data))


def make_links_relative(path):
    """The writer gives a link to a neighbouring file the whole path of the worker's folder."""
    data = path.read_bytes()
    for steps, folder in enumerate(list(path.parents)[:-1]):
        data = data.replace(f'HYPERLINK "{folder.as_uri()}/'.encode(), b'HYPERLINK "' + b"../" * steps)
    path.write_bytes(data)
