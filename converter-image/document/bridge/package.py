"""Looks into an xlsx for what LibreOffice does not tell."""

import zipfile


def is_encrypted_xlsx(path):
    return path.endswith(".xlsx") and not zipfile.is_zipfile(path)


def part_of(path, name):
    """Empty if the file has no such part, or is no package."""
    try:
        with zipfile.ZipFile(path) as package:
            return package.read(name)
    except (KeyError, zipfile.BadZipFile):
        return b""
