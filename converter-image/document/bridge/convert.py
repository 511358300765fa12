"""One conversion, from load to close."""

import os
from pathlib import Path

import uno

import metadata
import prose
import sheets
from flatten import flatten
from office import properties


def convert(office, request):
    office.gate.task_directory = os.path.dirname(request["input"])
    document = office.load(request["input"], request["importFilters"], request.get("password"))
    try:
        prepare(office, document, request)
        store(document, request)
    finally:
        document.close(True)
        office.gate.task_directory = None
    if request.get("flatten"):
        flatten(request["output"])


def prepare(office, document, request):
    if document.supportsService("com.sun.star.text.TextDocument"):
        prose.prepare(office, document, request)
    elif document.supportsService("com.sun.star.sheet.SpreadsheetDocument"):
        sheets.prepare(document, request)
    metadata.settle(office, document, request["preserveMetadata"])
    if request.get("flatten"):
        metadata.write_down(document, f"{request['output']}.json")


def store(document, request):
    arguments = dict(request["exportFilter"])
    if "FilterData" in arguments:
        arguments["FilterData"] = uno.Any("[]com.sun.star.beans.PropertyValue", properties(**arguments["FilterData"]))
    document.storeToURL(Path(request["output"]).as_uri(), properties(**arguments))
