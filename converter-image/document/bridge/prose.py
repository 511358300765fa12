"""Prepares a text document for export."""

import os

from office import each

FIELD = "com.sun.star.text.textfield."


def prepare(office, document, request):
    freeze_fields(document, os.path.basename(request["input"]))


def freeze_fields(document, file_name):
    """Fields would show the worker's name for the file, and go blank with the metadata that they quote."""
    for field in each(document.TextFields):
        services = field.SupportedServiceNames
        if any(service.startswith(FIELD + "docinfo.") for service in services):
            field.IsFixed = True
        elif FIELD + "FileName" in services and not field.IsFixed:
            field.dispose()
