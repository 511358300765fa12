"""Puts the parts that a docx holds in other formats where they belong. The worker has left a marker at each place."""

from com.sun.star.uno import Exception as UnoException

from office import properties


def insert(document, part, file, findings):
    search = document.createSearchDescriptor()
    search.SearchString = part["marker"]
    place = document.findFirst(search)
    if not place:
        return warn(findings)
    place.String = ""
    try:
        place.insertDocumentFromURL(file.as_uri(), properties(**part["filter"]))
    except UnoException:
        warn(findings)


def warn(findings):
    advice = "Save the document again in Word, which merges the part into the text."
    findings.warn("content_omitted", f"A part that is embedded in the text could not be read. {advice}")
