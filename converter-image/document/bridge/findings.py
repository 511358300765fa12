"""What a conversion has to say beside its output. It goes to the worker as a part of the answer."""

NAMED_IN_A_LIST = 5


class Findings:
    def __init__(self):
        self.warnings = []
        # Facts, with the keys of `Facts` in the worker protocol.
        self.input = {}
        self.output = {}

    def warn(self, code, message):
        self.warnings.append({"code": code, "message": message})


def listed(items):
    """For a warning that names places: `a`, `a and b`, or `a, b, c, d, e and 7 more`."""
    rest = len(items) - NAMED_IN_A_LIST
    *others, last = [*items[:NAMED_IN_A_LIST], f"{rest} more"] if rest > 1 else items
    return f"{', '.join(others)} and {last}" if others else last
