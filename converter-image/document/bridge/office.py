"""Starts LibreOffice, and loads documents into it."""

import os
import shutil
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

import uno
import unohelper
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.document.MacroExecMode import NEVER_EXECUTE
from com.sun.star.document.UpdateDocMode import NO_UPDATE
from com.sun.star.io import IOException
from com.sun.star.lang import IllegalArgumentException
from com.sun.star.task import XInteractionHandler

from gate import Gate

# LibreOffice exits with this once it has set up a new profile.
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


class Prompts(unohelper.Base, XInteractionHandler):
    """Declines whatever LibreOffice would ask a person, and notes whether that was a password."""

    wanted_password = False

    def handle(self, prompt):
        self.wanted_password |= "Password" in prompt.getRequest().typeName
        for choice in prompt.getContinuations():
            if any(kind.typeName.endswith("XInteractionAbort") for kind in choice.getTypes()):
                choice.select()


class Office:
    def __init__(self, home):
        self.home = Path(home)
        program = Path(shutil.which("soffice")).resolve().with_name("soffice.bin")
        (self.home / "profile/user").mkdir(parents=True)
        shutil.copyfile(Path(__file__).with_name("settings.xcu"), self.home / "profile/user/registrymodifications.xcu")
        self.context = self._start(program)
        self._unlink_sockets()
        self.desktop = self.create("com.sun.star.frame.Desktop")
        self.gate = Gate(self.create("com.sun.star.ucb.UniversalContentBroker"), [home, program.parent.parent])

    def _start(self, program):
        connection = f"pipe,name={uuid.uuid4().hex[:16]};urp;"
        flags = ["--headless", "--norestore", "--nologo", "--nodefault", "--nolockcheck"]
        command = [program, *flags, f"-env:UserInstallation={(self.home / 'profile').as_uri()}", f"--accept={connection}"]
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
        while True:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, umask=0o077)
            while self.process.poll() is None:
                try:
                    return resolver.resolve(f"uno:{connection}StarOffice.ComponentContext")
                except NoConnectException:
                    time.sleep(0.02)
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
                document = self.desktop.loadComponentFromURL(Path(path).as_uri(), "_blank", 0, arguments)
            except (IllegalArgumentException, IOException):
                document = None
            if document:
                return document
            if prompts.wanted_password:
                raise Refusal("protected")
        raise Refusal("unreadable")
