"""Keeps one LibreOffice running, and converts with it: a JSON request per line in, a JSON answer per line out.

It is Python because UNO, LibreOffice's API, has no binding for Node.
"""

import json
import os
import queue
import signal
import sys
import threading
import traceback

from convert import convert
from findings import Findings
from office import Office, Refusal


def read_requests(requests):
    """Ends the process group when the worker goes away, also in the middle of a conversion."""
    try:
        for line in sys.stdin:
            requests.put(json.loads(line))
    finally:
        os.killpg(0, signal.SIGKILL)


def answer(office, request):
    try:
        findings = Findings()
        office.perform(lambda: convert(office, request, findings))
        return vars(findings)
    except Refusal as refusal:
        return {"refusal": refusal.reason, "sheets": refusal.sheets}
    except Exception:
        traceback.print_exc()
        return {"refusal": "killed" if office.was_killed() else "crashed"}


def main():
    requests = queue.Queue()
    threading.Thread(target=read_requests, args=[requests], daemon=True).start()
    office = Office(os.getcwd())
    print("{}", flush=True)
    while True:
        print(json.dumps(answer(office, requests.get())), flush=True)


main()
