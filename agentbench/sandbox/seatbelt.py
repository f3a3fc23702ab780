"""Confinement on macOS, by a Seatbelt profile."""

import os
from pathlib import Path

from agentbench.sandbox.policy import Launch, Policy

PROGRAM = "/usr/bin/sandbox-exec"
BASE = """(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (subpath "/private/var/db/dyld"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))"""


def launch(policy: Policy) -> Launch:
    if not os.path.exists(PROGRAM):
        raise OSError(f"{PROGRAM} is missing")
    # Paths go in as parameters, so that no folder's name can change the profile. Later rules win.
    rules: list[tuple[str, Path]] = []
    for path in sorted({path.resolve() for path in policy.readable}, key=lambda path: len(path.parts)):
        rules += [("allow file-read*", path), *(("deny file-read*", each) for each in policy.hidden_in(path))]
    # The system volume leads to everyone's files too.
    rules += [("deny file-read-data", Path("/System/Volumes/Data")), ("allow file-read*", policy.launchers)]
    rules += [("allow file-read* file-write*", folder) for folder in (policy.workspace, policy.tmp)]
    profile = [BASE, *(f'({rule} (subpath (param "P{index}")))' for index, (rule, _) in enumerate(rules))]
    if policy.port:
        profile.append(f'(allow network-outbound (remote ip "localhost:{policy.port}"))')
    launch = Launch.in_place(policy)
    parameters = (f"-DP{index}={path}" for index, (_, path) in enumerate(rules))
    launch.prefix = [PROGRAM, "-p", "\n".join(profile), *parameters, "--"]
    return launch
