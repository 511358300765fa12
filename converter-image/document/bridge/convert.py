"""One conversion, from load to close."""

import shutil
import tempfile
from pathlib import Path

import uno

import metadata
import prose
import sheets
from flatten import flatten
from office import properties


def convert(office, request):
    """LibreOffice sees only its own home, so the input is brought there and the results are carried back."""
    source, destination = Path(request["input"]), Path(request["output"])
    with tempfile.TemporaryDirectory(dir=office.home) as desk:
        copy, output = Path(desk, source.name), Path(desk, destination.name)
        bring(source, copy)
        document = office.load(copy, request["importFilters"], request.get("password"))
        try:
            save(office, document, output, request)
        finally:
            document.close(True)
        copy.unlink()
        if request.get("flatten"):
            flatten(output)
        for result in Path(desk).iterdir():
            shutil.move(result, destination.with_name(result.name))


def bring(source, copy):
    if source.suffix == ".rtf":
        # The RTF reader opens this field's file itself, past the gate. With its I as an escape, it is mere text.
        copy.write_bytes(source.read_bytes().replace(b"INCLUDEPICTURE", rb"\'49NCLUDEPICTURE"))
    else:
        shutil.copyfile(source, copy)


def save(office, document, output, request):
    if output.suffix == ".csv":
        return sheets.save_as_csv(document, output, request)
    if document.supportsService("com.sun.star.text.TextDocument"):
        prose.prepare(office, document, output.parent, request)
    elif document.supportsService("com.sun.star.sheet.SpreadsheetDocument"):
        sheets.prepare(document, request)
    metadata.settle(office, document, request["preserveMetadata"])
    if request.get("flatten"):
        metadata.write_down(document, f"{output}.json")
    arguments = dict(request["exportFilter"])
    if "FilterData" in arguments:
        arguments["FilterData"] = uno.Any("[]com.sun.star.beans.PropertyValue", properties(**arguments["FilterData"]))
    document.storeToURL(output.as_uri(), properties(**arguments))
