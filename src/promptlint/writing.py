"""The one way that an existing file of the repository is changed."""

import os
import stat
from contextlib import suppress

from promptlint.errors import PromptlintError


def replace_file(root: str, path: str, old: bytes, new: bytes) -> None:
    """Atomically replace a file that still holds `old`. A link to it stays a link, and its mode stays."""
    target = os.path.realpath(os.path.join(root, path))
    if not target.startswith(os.path.join(root, "")):
        raise PromptlintError(f"{path} leads outside the repository")
    temporary = os.path.join(os.path.dirname(target), f".promptlint-{os.urandom(6).hex()}")
    try:
        status = os.stat(target)
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        with suppress(AttributeError, OSError):  # root, in a container, must not take the user's file from them
            os.chown(temporary, status.st_uid, status.st_gid)
        os.chmod(temporary, stat.S_IMODE(status.st_mode))
        with open(target, "rb") as current:
            if current.read() != old:
                raise PromptlintError(f"{path} changed meanwhile and was left as it is; run the command again")
        os.replace(temporary, target)
    except OSError as error:
        raise PromptlintError(f"cannot write {path}: {error.strerror}; it was left as it is") from error
    finally:
        with suppress(OSError):
            os.remove(temporary)


def unified_diff(path: str, old: bytes | None, new: bytes) -> str:
    """A patch that `git apply` takes. `old` is None for a new file."""
    import difflib
    import io

    before, after = ([line.decode(errors="replace") for line in io.BytesIO(side or b"")] for side in (old, new))
    rows = difflib.unified_diff(before, after, "/dev/null" if old is None else f"a/{path}", f"b/{path}")
    return "".join(row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows)
