"""Removes what a document says about itself and its authors."""

import functools
import json

from com.sun.star.beans.PropertyAttribute import REMOVABLE

from office import if_possible, properties


def settle(office, document, preserve):
    anonymise_comments_and_changes(office, not preserve)
    if preserve:
        return
    if document.supportsService("com.sun.star.presentation.PresentationDocument"):
        anonymise_slide_comments(document)
    about = document.DocumentProperties
    about.resetUserData("")
    for name in ["Title", "Subject", "Description", "TemplateName", "TemplateURL"]:
        setattr(about, name, "")
    about.Keywords = ()
    custom = about.UserDefinedProperties
    for entry in custom.PropertySetInfo.Properties:
        if entry.Attributes & REMOVABLE:
            custom.removeProperty(entry.Name)


@if_possible
def anonymise_slide_comments(document):
    """LibreOffice's own setting does not reach a pptx."""
    for slide in document.DrawPages:
        comments = slide.createAnnotationEnumeration()
        while comments.hasMoreElements():
            comment = comments.nextElement()
            comment.Author, comment.Initials = "Author", "A"


def write_down(document, path):
    """For Pandoc, which does not read the properties of a docx."""
    about = document.DocumentProperties
    values = {name.lower(): getattr(about, name) for name in ["Title", "Author", "Subject", "Keywords", "Description"]}
    with open(path, "w") as file:
        json.dump({"properties": {key: value for key, value in values.items() if value}}, file, ensure_ascii=False)


@functools.lru_cache(maxsize=1)
def anonymise_comments_and_changes(office, wanted):
    """Cached, as the setting lasts until it is changed."""
    settings = office.create("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationUpdateAccess",
        properties(nodepath="/org.openoffice.Office.Common/Security/Scripting"),
    )
    settings.RemovePersonalInfoOnSaving = wanted
    settings.commitChanges()
