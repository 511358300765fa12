"""Tells the worker how far LibreOffice has come, in lines that precede the answer."""

import json

import unohelper
from com.sun.star.task import XStatusIndicator

STEP = 0.02
LOADED = 0.4
# A filter calls up to 200 times whatever the file's size, which a small file would notice.
SMALL_FILE_BYTES = 50_000


def tell(fraction):
    print(json.dumps({"progress": fraction}), flush=True)


class Indicator(unohelper.Base, XStatusIndicator):
    """Maps LibreOffice's progress bar onto a span of the whole. It never goes back, though a filter may start anew."""

    def __init__(self, low, high):
        self.low, self.high = low, high
        self.told = low
        self.range = 0

    def start(self, _text, steps):
        self.range = steps

    def setValue(self, value):
        fraction = self.low + (self.high - self.low) * min(value / self.range, 1) if self.range > 0 else self.low
        if fraction >= self.told + STEP:
            self.told = fraction
            tell(fraction)

    def setText(self, _text):
        pass

    def reset(self):
        pass

    def end(self):
        pass


def of_loading(source):
    """Arguments for the import filter."""
    return {"StatusIndicator": Indicator(0, LOADED)} if source.stat().st_size > SMALL_FILE_BYTES else {}


def of_saving(source, output):
    """Arguments for the export filter. That of PDF calls only once for each page."""
    worthwhile = output.suffix == ".pdf" or source.stat().st_size > SMALL_FILE_BYTES
    return {"StatusIndicator": Indicator(LOADED, 1)} if worthwhile else {}
