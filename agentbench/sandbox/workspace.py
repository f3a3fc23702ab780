"""Makes a folder hold a given tree, and reads back what a subject made of it.

Only what differs is written, so a fresh workspace costs one walk. A file counts as untouched while
its inode and change time are those that it was laid with, and no program can set a change time.
No sandboxed process is alive while any of this runs.
"""

import os
import stat
from pathlib import Path

from agentbench.records.files import FOLDER, File, Tree, is_litter, is_safe, leaves_tree, parents
from agentbench.sandbox.scratch import remove

# Listings must be the same in every trial, or they would defeat the server's prompt cache.
FIXED_TIME_NS = 1_704_067_200 * 10**9
MAX_CHANGED_BYTES = 100 * 2**20
MAX_FILE_BYTES = 20 * 2**20

Signature = tuple[int, int, int, int]


def _signature(status: os.stat_result) -> Signature:
    return status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._prefix = f"{root}/"
        self._laid: dict[str, tuple[Signature, File]] = {}

    def lay(self, tree: Tree) -> None:
        files, folders, oddities = self._walk()
        for path in oddities:
            remove(self._prefix + path)
        wanted = {path if file.kind == "folder" else path.rpartition("/")[0] for path, file in tree.items()}
        wanted |= {"", *(parent for folder in wanted for parent in parents(folder))}
        touched = {path for path, status in folders.items() if status.st_mtime_ns != FIXED_TIME_NS}
        touched |= {path.rpartition("/")[0] for path in oddities}
        laid = {}
        for path, status in files.items():
            known = self._laid.get(path)
            if known and known[0] == _signature(status) and known[1] == tree.get(path):
                laid[path] = known
            else:
                os.unlink(self._prefix + path)
                touched.add(path.rpartition("/")[0])
        self._laid = laid
        for path in sorted(folders.keys() - wanted, reverse=True):
            os.rmdir(self._prefix + path)
            touched.add(path.rpartition("/")[0])
        # Folders come first, so that nothing is ever written through a link.
        for path in sorted(wanted - folders.keys()):
            os.mkdir(self._inside(path), 0o755)
            touched |= {path, path.rpartition("/")[0]}
        for path in tree.keys() - laid.keys():
            if tree[path].kind != "folder":
                self._write(path, tree[path])
                touched.add(path.rpartition("/")[0])
        for path in touched & wanted:
            os.utime(self._prefix + path, ns=(FIXED_TIME_NS, FIXED_TIME_NS))

    def read(self, room: int = MAX_CHANGED_BYTES, largest: int = MAX_FILE_BYTES) -> Tree:
        """What is there now, less caches, links that lead outside, and new content past the limits."""
        files, folders, _ = self._walk()
        tree, changed = {}, []
        for path, status in files.items():
            known = self._laid.get(path)
            if known and known[0] == _signature(status):
                tree[path] = known[1]
            elif not is_litter(path):
                changed.append((status.st_size, path, status.st_mode))
        for size, path, mode in sorted(changed):
            if size <= largest and (room := room - size) >= 0 and (file := self._read(path, mode)):
                tree[path] = file
        empty = folders.keys() - {path.rpartition("/")[0] for path in (*files, *folders)} - {""}
        return tree | {path: FOLDER for path in empty if not is_litter(path)}

    def _read(self, path: str, mode: int) -> File | None:
        if stat.S_ISLNK(mode):
            target = os.readlink(self._prefix + path)
            return None if leaves_tree(path, target) else File(os.fsencode(target), "link")
        if not mode & stat.S_IRUSR:
            os.chmod(self._prefix + path, 0o644)
        with open(self._prefix + path, "rb", buffering=0) as file:
            return File(file.read(), "executable" if mode & stat.S_IXUSR else "file")

    def _write(self, path: str, file: File) -> None:
        target = self._inside(path)
        if file.kind == "link":
            os.symlink(file.data, target)
        else:
            mode = 0o755 if file.kind == "executable" else 0o644
            with open(os.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as handle:
                handle.write(file.data)
        os.utime(target, ns=(FIXED_TIME_NS, FIXED_TIME_NS), follow_symlinks=False)
        self._laid[path] = (_signature(os.lstat(target)), file)

    def _inside(self, path: str) -> str:
        if not is_safe(path):
            raise OSError(f"{path!r} is not a path inside the workspace")
        return self._prefix + path

    def _walk(self) -> tuple[dict[str, os.stat_result], dict[str, os.stat_result], list[str]]:
        """Files and links, folders, and whatever a tree can't hold, such as a FIFO."""
        oddities = []
        files, folders, pending = {}, {"": os.lstat(self.root)}, [""]
        while pending:
            folder = pending.pop()
            if stat.S_IMODE(folders[folder].st_mode) != 0o755:
                os.chmod(self._prefix + folder, 0o755)
            with os.scandir(self._prefix + folder) as entries:
                for entry in entries:
                    path = f"{folder}/{entry.name}" if folder else entry.name
                    status = entry.stat(follow_symlinks=False)
                    if path not in self._laid and not is_safe(path):
                        oddities.append(path)
                    elif stat.S_ISDIR(status.st_mode):
                        folders[path] = status
                        pending.append(path)
                    elif stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                        files[path] = status
                    else:
                        oddities.append(path)
        return files, folders, oddities
