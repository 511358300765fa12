"""One conversion, from load to close."""

import shutil
from pathlib import Path

import uno

import metadata
import prose
import sheets
from flatten import flatten
from office import properties


def convert(office, request, findings):
    """LibreOffice sees only its own home, so the input is brought there and the results are carried back."""
    source, destination = Path(request["input"]), Path(request["output"])
    copy, output = office.desk / f"input{source.suffix}", office.desk / f"saved{destination.suffix}"
    office.desk.mkdir()
    try:
        bring(source, copy)
        document = office.load(copy, request["importFilters"], request.get("password"))
        try:
            save(office, document, output, request, findings)
        finally:
            document.close(True)
        copy.unlink()
        if request.get("flatten"):
            flatten(output)
        for result in office.desk.iterdir():
            shutil.move(result, destination if result == output else destination.with_name(result.name))
    finally:
        shutil.rmtree(office.desk)


def bring(source, copy):
    if source.suffix == ".rtf":
        # The RTF reader opens this field's file itself, past the gate. With its I as an escape, it is mere text.
        copy.write_bytes(source.read_bytes().replace(b"INCLUDEPICTURE", rb"\'49NCLUDEPICTURE"))
    else:
        shutil.copyfile(source, copy)


def save(office, document, output, request, findings):
    if output.suffix == ".csv":
        return sheets.save_as_csv(document, output, request, findings)
    if document.supportsService("com.sun.star.text.TextDocument"):
        prose.prepare(office, document, output.parent, request, findings)
    elif document.supportsService("com.sun.star.sheet.SpreadsheetDocument"):
        sheets.prepare(document, request, findings)
    metadata.settle(office, document, request["preserveMetadata"])
    if request.get("flatten"):
        metadata.write_down(document, output.with_name("properties.json"))
    arguments = dict(request["exportFilter"])
    if "FilterData" in arguments:
        arguments["FilterData"] = uno.Any("[]com.sun.star.beans.PropertyValue", properties(**arguments["FilterData"]))
    document.storeToURL(output.as_uri(), properties(**arguments))
