"""Keeps LibreOffice from following a document's links.

Its settings cover only some kinds of link, and not every kernel has Landlock. But it opens links through one
content broker, so that is where the network is taken away and files are let through one by one.
"""

import os
from urllib.parse import unquote

import unohelper
from com.sun.star.ucb import IllegalIdentifierException, XContentProvider

# These name the parts of what is open already, or come back to the broker with a file's address.
INNER_SCHEMES = {f"vnd.sun.star.{name}" for name in ["pkg", "zip", "tdoc", "expand", "hier", "extension", "image"]}


class Gate(unohelper.Base, XContentProvider):
    def __init__(self, broker, own_directories, own_file_prefixes):
        self.own_directories = [os.path.normpath(directory) for directory in own_directories]
        self.files = broker.queryContentProvider("file:///")
        for entry in broker.queryContentProviders():
            if entry.Scheme not in INNER_SCHEMES:
                broker.deregisterContentProvider(entry.ContentProvider, entry.Scheme)
        # These are opened many times, and each call to Python takes a millisecond. The first match wins.
        for prefix in own_file_prefixes:
            broker.registerContentProvider(self.files, f'"{prefix.as_uri()}".*', True)
        broker.registerContentProvider(self, "file", True)

    def allows(self, url):
        path = os.path.normpath(unquote(url.removeprefix("file://")))
        return any(f"{path}/".startswith(f"{directory}/") for directory in self.own_directories)

    def queryContent(self, identifier):
        if not self.allows(identifier.getContentIdentifier()):
            raise IllegalIdentifierException("Outside LibreOffice's own directories", self)
        return self.files.queryContent(identifier)

    def compareContentIds(self, one, other):
        return self.files.compareContentIds(one, other)
