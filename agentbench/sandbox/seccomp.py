"""System calls that are refused inside a Linux sandbox, as a seccomp program."""

import errno
import platform
import socket
import struct
from typing import NamedTuple

ALLOW, KILL, ERRNO = 0x7FFF0000, 0x80000000, 0x00050000
REFUSE, PRETEND = ERRNO | errno.EPERM, ERRNO
LOAD, AND, JUMP_EQUAL, JUMP_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
X32_BIT, MSG_FASTOPEN = 0x40000000, 0x20000000
F_SETOWN, F_SETOWN_EX, FIOSETOWN, SIOCSPGRP = 8, 15, 0x8901, 0x8902
FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR = 0x40086602, 0x401C5820

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
# Each call's number on x86_64, then on aarch64.
NUMBERS: dict[str, tuple[int, int | None]] = {
    "ioctl": (16, 29), "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195), "socket": (41, 198),
    "sendto": (44, 206), "sendmsg": (46, 211), "listen": (50, 201), "socketpair": (53, 199),
    "kill": (62, 129), "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "msgget": (68, 186),
    "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187), "fcntl": (72, 25), "truncate": (76, 45),
    "chmod": (90, None), "fchmod": (91, 52), "chown": (92, None), "fchown": (93, 55), "lchown": (94, None),
    "ptrace": (101, 117), "syslog": (103, 116), "rt_sigqueueinfo": (129, 138), "utime": (132, None),
    "setpriority": (141, 140), "sched_setparam": (142, 118), "sched_setscheduler": (144, 119),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "removexattr": (197, 14),
    "lremovexattr": (198, 15), "fremovexattr": (199, 16), "tkill": (200, 130),
    "sched_setaffinity": (203, 122), "semtimedop": (220, 192), "tgkill": (234, 131), "utimes": (235, None),
    "mq_open": (240, 180), "mq_unlink": (241, 181), "add_key": (248, 217), "request_key": (249, 218),
    "keyctl": (250, 219), "ioprio_set": (251, 30), "fchownat": (260, 54), "futimesat": (261, None),
    "fchmodat": (268, 53), "utimensat": (280, 88), "rt_tgsigqueueinfo": (297, 240),
    "perf_event_open": (298, 241), "prlimit64": (302, 261), "sendmmsg": (307, 269),
    "sched_setattr": (314, 274), "bpf": (321, 280), "pidfd_send_signal": (424, 424),
    "io_uring_setup": (425, 425), "fchmodat2": (452, 452), "setxattrat": (463, 463),
    "removexattrat": (466, 466), "file_setattr": (469, 469),
}  # fmt: skip


class Argument(NamedTuple):
    position: int
    value: int
    mask: int = 0xFFFFFFFF


class Rule(NamedTuple):
    """What happens to these calls, when every given argument matches. The first matching rule wins."""

    calls: str
    action: int
    when: tuple[Argument, ...] = ()


def _only(calls: str, *when: Argument) -> list[Rule]:
    return [Rule(calls, ALLOW, when), Rule(calls, REFUSE)]


# Ways to reach another process, or to leave something for a later trial.
EVERYWHERE = [
    Rule("ptrace syslog bpf perf_event_open add_key request_key keyctl ioprio_set file_setattr", REFUSE),
    Rule("shmget shmat shmctl semget semop semctl semtimedop msgget msgsnd msgrcv msgctl", REFUSE),
    Rule("mq_open mq_unlink", REFUSE),
    Rule("io_uring_setup", ERRNO | errno.ENOSYS),
    Rule("setxattr lsetxattr fsetxattr setxattrat", ERRNO | errno.ENOTSUP),
    Rule("removexattr lremovexattr fremovexattr removexattrat", ERRNO | errno.ENOTSUP),
    *(Rule("ioctl", REFUSE, (Argument(1, request),)) for request in (FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR)),
    *_only("prlimit64 sched_setaffinity sched_setparam sched_setscheduler sched_setattr", Argument(0, 0)),
    *_only("setpriority", Argument(0, 0), Argument(1, 0)),
]

# Landlock doesn't guard these. They succeed without effect, since git stops when chmod fails.
METADATA = [
    Rule("chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat", PRETEND),
    Rule("utime utimes futimesat utimensat", PRETEND),
]

TRUNCATION = [Rule("truncate", REFUSE)]

# A connected pair is all that asyncio needs. A datagram pair could still write to any named socket.
SOCKETS = [Rule("socket listen", REFUSE), *_only("socketpair", Argument(1, socket.SOCK_STREAM, 0xF))]

# Landlock holds plain TCP to one port, but sees neither Multipath TCP nor Fast Open.
TCP = [
    *(
        Rule("socket", ALLOW, (Argument(0, socket.AF_INET), Argument(1, socket.SOCK_STREAM, 0xF), protocol))
        for protocol in (Argument(2, 0), Argument(2, socket.IPPROTO_TCP))
    ),
    Rule("sendto sendmmsg", REFUSE, (Argument(3, MSG_FASTOPEN, MSG_FASTOPEN),)),
    Rule("sendmsg", REFUSE, (Argument(2, MSG_FASTOPEN, MSG_FASTOPEN),)),
]

# For kernels whose Landlock can't scope signals: a command may signal only its own process group as a whole.
SIGNALS = [
    Rule("kill", ALLOW, (Argument(0, 0),)),
    Rule("kill", ALLOW, (Argument(1, 0),)),
    Rule("kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal", REFUSE),
    *(Rule("fcntl", REFUSE, (Argument(1, command),)) for command in (F_SETOWN, F_SETOWN_EX)),
    *(Rule("ioctl", REFUSE, (Argument(1, request),)) for request in (FIOSETOWN, SIOCSPGRP)),
]


def program(rules: list[Rule]) -> bytes:
    machine = platform.machine()
    if machine not in ARCHITECTURES:
        raise OSError(f"there is no system call filter for {machine}")
    column = list(ARCHITECTURES).index(machine)
    # Other calling conventions number their calls differently, so they are shut out.
    code = [(LOAD, 0, 0, 4), (JUMP_EQUAL, 1, 0, ARCHITECTURES[machine]), (RETURN, 0, 0, KILL)]
    code += [(LOAD, 0, 0, 0), (JUMP_AT_LEAST, 0, 1, X32_BIT), (RETURN, 0, 0, KILL)]
    for rule in rules:
        body = [(RETURN, 0, 0, rule.action)]
        for argument in rule.when:
            load = [(LOAD, 0, 0, 16 + 8 * argument.position), (AND, 0, 0, argument.mask)]
            body = [*load, (JUMP_EQUAL, 0, len(body), argument.value), *body]
        for call in rule.calls.split():
            if (number := NUMBERS[call][column]) is not None:
                code += [(LOAD, 0, 0, 0), (JUMP_EQUAL, 0, len(body), number), *body]
    return b"".join(struct.pack("HBBI", *step) for step in [*code, (RETURN, 0, 0, ALLOW)])
