"""Starts LibreOffice, and loads documents into it."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
import traceback
import uuid
from concurrent.futures import Future, wait
from pathlib import Path

import uno
import unohelper
from com.sun.star.awt import XCallback
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.document.MacroExecMode import NEVER_EXECUTE
from com.sun.star.document.UpdateDocMode import NO_UPDATE
from com.sun.star.io import IOException
from com.sun.star.lang import IllegalArgumentException
from com.sun.star.task import XInteractionHandler
from com.sun.star.uno import Exception as UnoException

import stand_ins
from gate import Gate
from landlock import confine

# LibreOffice may exit with this once it has set up a new profile.
RESTART_ME = 81


class Refusal(Exception):
    """The input is at fault, and LibreOffice is fit for the next."""

    def __init__(self, reason, sheets=()):
        self.reason = reason
        self.sheets = sheets


def properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def each(collection):
    """The members of a UNO collection that can be enumerated."""
    return list(collection.createEnumeration())


def if_possible(step):
    """For a step that only improves the result: where it fails, the document is still converted."""

    def attempt(*arguments):
        try:
            step(*arguments)
        except UnoException:
            traceback.print_exc()

    return attempt


class Prompts(unohelper.Base, XInteractionHandler):
    """Declines whatever LibreOffice would ask a person, and notes whether that was a password."""

    wanted_password = False

    def handle(self, prompt):
        for choice in prompt.getContinuations():
            kinds = " ".join(kind.typeName for kind in choice.getTypes())
            self.wanted_password |= "XInteractionPassword" in kinds
            if "XInteractionAbort" in kinds:
                choice.select()


def create_profile(directory, program):
    (directory / "extensions").mkdir(parents=True)
    shutil.copyfile(Path(__file__).with_name("settings.xcu"), directory / "registrymodifications.xcu")
    # A profile that names this build needs no restart.
    build = re.search(r"(?m)^buildid=(.*)", program.with_name("versionrc").read_text())
    (directory / "extensions/buildid").write_text(build[1] if build else "")


class Job(unohelper.Base, XCallback):
    def __init__(self, work):
        self.work = work
        self.outcome = Future()

    def notify(self, _):
        try:
            self.outcome.set_result(self.work())
        except Exception as error:
            self.outcome.set_exception(error)


class Office:
    def __init__(self, home):
        self.home = Path(home)
        program = Path(shutil.which("soffice")).resolve().with_name("soffice.bin")
        create_profile(self.home / "profile/user", program)
        stand_ins.configure(self.home)
        self.context = self._start(program)
        self._unlink_sockets()
        self.desktop = self.create("com.sun.star.frame.Desktop")
        self.desk = self.home / "desk"
        broker = self.create("com.sun.star.ucb.UniversalContentBroker")
        Gate(broker, [home, program.parent.parent], [self.desk / "input.", self.desk / "saved."])

    def _start(self, program):
        connection = f"pipe,name={uuid.uuid4().hex[:16]};urp;"
        flags = ["--headless", "--norestore", "--nologo", "--nodefault", "--nolockcheck"]
        profile = (self.home / "profile").as_uri()
        command = [program, *flags, f"-env:UserInstallation={profile}", f"--accept={connection}"]
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
        while True:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=sys.stderr,
                preexec_fn=lambda: confine(program.parent.parent, self.home),
            )
            while self.process.poll() is None:
                try:
                    return resolver.resolve(f"uno:{connection}StarOffice.ComponentContext")
                except NoConnectException:
                    time.sleep(0.04)
            if self.process.returncode != RESTART_ME:
                sys.exit(f"LibreOffice exited with {self.process.returncode} while starting")

    def _unlink_sockets(self):
        """Nobody else may connect, and a killed LibreOffice would leave its sockets in /tmp."""
        held = {os.path.basename(os.path.realpath(fd)) for fd in Path(f"/proc/{self.process.pid}/fd").iterdir()}
        for line in Path("/proc/net/unix").read_text(errors="replace").splitlines():
            inode, *path = line.split(maxsplit=7)[6:]
            if f"socket:[{inode}]" in held and path and "OSL_PIPE" in path[0]:
                Path(path[0]).unlink(missing_ok=True)

    def create(self, service):
        return self.context.ServiceManager.createInstanceWithContext(service, self.context)

    def perform(self, work):
        """Runs `work` as one event of LibreOffice's main loop, so that no other event sees the document.

        Those would check its spelling and open a window for each comment, which crashes Debian's -nogui build.
        """
        job = Job(work)
        self.create("com.sun.star.awt.AsyncCallback").addCallback(job, None)
        while not wait([job.outcome], timeout=1).done:
            if self.process.poll() is not None:
                raise ChildProcessError("LibreOffice has ended")
        return job.outcome.result()

    def was_killed(self):
        try:
            return self.process.wait(1) in (-signal.SIGKILL, -signal.SIGTERM)
        except subprocess.TimeoutExpired:
            return False

    def load(self, path, filters, password):
        """Tries only the given filters: left to guess, LibreOffice reads any junk as text."""
        for import_filter in filters:
            prompts = Prompts()
            arguments = properties(
                Hidden=True,
                InteractionHandler=prompts,
                MacroExecutionMode=NEVER_EXECUTE,
                UpdateDocMode=NO_UPDATE,
                **import_filter,
                **({"Password": password} if password else {}),
            )
            try:
                document = self.desktop.loadComponentFromURL(path.as_uri(), "_blank", 0, arguments)
            except (IllegalArgumentException, IOException):
                document = None
            if document:
                return document
            if prompts.wanted_password:
                raise Refusal("protected")
        if password:
            # The reader of doc fails on a wrong password without asking for another.
            return self.load(path, filters, None)
        raise Refusal("unreadable")
