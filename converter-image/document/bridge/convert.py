"""One conversion, from load to close."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import uno

import fonts
import losses
import metadata
import outline
import progress
import prose
import rtf
import sheets
from crop import cut_pictures
from flatten import flatten
from inserts import insert
from office import properties
from shapes import SLIDES, TEXT, shapes_of


def convert(office, request, findings):
    """LibreOffice sees only its own home, so the input is brought there and the results are carried back."""
    source, destination = Path(request["input"]), Path(request["output"])
    copy, output = office.desk / f"input{source.suffix}", office.desk / f"saved{destination.suffix}"
    office.desk.mkdir()
    try:
        bring(source, copy)
        filters = [{**entry, **progress.of_loading(source)} for entry in request["importFilters"]]
        document = office.load(copy, filters, request.get("password"))
        try:
            for part in request.get("inserts", []):
                with brought(Path(part["path"]), office.desk / "input.part") as file:
                    insert(document, part, file, findings)
            progress.tell(progress.LOADED)
            # These must outlive the document: LibreOffice crashes on a shape that is let go just before it closes.
            shapes = shapes_of(document) if is_only_shown(output, request) or output.suffix == ".rtf" else []
            settle_shapes(office, shapes, output, request, findings)
            save(office, document, output, request, findings)
            if output.suffix == ".pdf":
                fonts.check(document, shapes, output, request, findings)
        finally:
            document.close(True)
        copy.unlink()
        if request.get("flatten"):
            flatten(output)
        elif output.suffix == ".rtf":
            rtf.make_links_relative(output)
        for result in office.desk.iterdir():
            shutil.move(result, destination if result == output else destination.with_name(result.name))
    finally:
        shutil.rmtree(office.desk)


def is_only_shown(output, request):
    """The other targets keep a crop, a link or an object as it is, or hold no pictures at all."""
    return request.get("target") != "txt" and (request.get("flatten") or output.suffix in (".pdf", ".html"))


def settle_shapes(office, shapes, output, request, findings):
    source = Path(request["input"])
    is_rtf = source.suffix == ".rtf" and request.get("target") != "txt"
    losses.check_links(shapes, rtf.count_linked_pictures(source.read_bytes()) if is_rtf else 0, findings)
    if is_only_shown(output, request):
        losses.check_objects(shapes, findings)
        if request.get("flatten"):
            losses.check_drawings(shapes, findings)
        cut_pictures(office, shapes, office.desk)


def bring(source, copy):
    if source.suffix == ".rtf":
        copy.write_bytes(rtf.disarmed(source.read_bytes()))
    else:
        shutil.copyfile(source, copy)


@contextmanager
def brought(source, copy):
    bring(source, copy)
    yield copy
    copy.unlink()


def save(office, document, output, request, findings):
    if output.suffix == ".csv":
        return sheets.save_as_csv(document, output, request, findings)
    if output.suffix == ".md":
        return outline.write(document, output, request, findings)
    if document.supportsService(SLIDES):
        findings.input["pages"] = document.DrawPages.Count
    elif document.supportsService(TEXT):
        prose.prepare(office, document, output.parent, request, findings)
    elif document.supportsService("com.sun.star.sheet.SpreadsheetDocument"):
        sheets.prepare(document, request, findings)
    metadata.settle(office, document, request["preserveMetadata"])
    if request.get("flatten"):
        metadata.write_down(document, output.with_name("properties.json"))
    arguments = {**request["exportFilter"], **progress.of_saving(Path(request["input"]), output)}
    if "FilterData" in arguments:
        arguments["FilterData"] = uno.Any("[]com.sun.star.beans.PropertyValue", properties(**arguments["FilterData"]))
    document.storeToURL(output.as_uri(), properties(**arguments))
