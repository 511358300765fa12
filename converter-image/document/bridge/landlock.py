"""Has the kernel confine LibreOffice, where it can (Linux 5.13 and later). It needs no privilege."""

import ctypes
import os
import struct

# The same on every architecture.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION, PATH_BENEATH, SET_NO_NEW_PRIVS = 1, 1, 38
WRITE, READ, CREATE = 1 << 1, 1 << 2, 1 << 8
BIND_AND_CONNECT_TCP, FIRST_VERSION_WITH_TCP = 0b11, 4

# LibreOffice looks its user up to name its pipe.
SYSTEM = """/usr /lib /lib64 /sys/devices/system/cpu /proc/cpuinfo /proc/meminfo /dev/urandom
/etc/fonts /etc/ld.so.cache /etc/libreoffice /etc/localtime /etc/papersize /etc/nsswitch.conf /etc/passwd
/var/cache/fontconfig /var/lib/libreoffice /var/spool/libreoffice""".split()

libc = ctypes.CDLL(None, use_errno=True)


def syscall(*arguments):
    return libc.syscall(*(ctypes.c_long(value) if isinstance(value, int) else value for value in arguments))


def confine(installation, home):
    """From here on the process reads only programs and fonts, writes only in `home`, and has no TCP."""
    version = syscall(CREATE_RULESET, None, 0, ASK_VERSION)
    if version < 1:
        return
    network = BIND_AND_CONNECT_TCP if version >= FIRST_VERSION_WITH_TCP else 0
    handled = struct.pack("=QQ", READ | WRITE | CREATE, network)
    ruleset = syscall(CREATE_RULESET, handled, len(handled), 0)
    grants = [(path, READ) for path in [installation, *SYSTEM]]
    grants += [(home, READ | WRITE | CREATE), ("/dev/null", READ | WRITE)]
    for path, access in grants:
        if os.path.exists(path):
            syscall(ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", access, os.open(path, os.O_PATH)), 0)
    libc.prctl(SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, [1, 0, 0, 0]))
    if syscall(RESTRICT_SELF, ruleset, 0) != 0:
        raise OSError(ctypes.get_errno(), "Landlock refused the rules")
