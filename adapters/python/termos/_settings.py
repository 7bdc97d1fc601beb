"""What a client is told by its arguments and, failing those, by the environment."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence, Union

from ._error import Error

FilePath = Union[str, "os.PathLike[str]"]

JOIN_TIMEOUT = 30.0
RESUME_TIMEOUT = 10.0
KEY_FILE = re.compile(r"\s*termos-(public|secret)-key\s+([0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40})\s*")


@dataclass(frozen=True, repr=False)
class Keys:
    secret: bytes
    monitor: bytes


@dataclass(frozen=True)
class Settings:
    name: str
    siblings: Sequence[str]
    endpoint: str
    join_timeout: float
    resume_timeout: float
    keys: Keys | None


def read_on_loss(given: str | None) -> str:
    choice = given or os.environ.get("TERMOS_ON_LOSS") or "stop"
    if choice not in ("stop", "continue"):
        raise Error(f'{"on_loss" if given else "TERMOS_ON_LOSS"} must be stop or continue, not "{choice}"')
    return choice


def read_timeouts(given: float | None) -> tuple[float, float]:
    """For the monitor to appear, and to come back."""
    text = os.environ.get("TERMOS_TIMEOUT", "") if given is None else str(given)
    if not text:
        return JOIN_TIMEOUT, RESUME_TIMEOUT
    try:
        seconds = float(text.removesuffix("s"))
    except ValueError:
        seconds = 0
    if not seconds > 0:
        raise Error(f'{"TERMOS_TIMEOUT" if given is None else "timeout"} must be a number of seconds, not "{text}"')
    return seconds, seconds


def read_keys(secret: FilePath | None, monitor: FilePath | None) -> Keys | None:
    secret = secret or os.environ.get("TERMOS_KEY")
    monitor = monitor or os.environ.get("TERMOS_MONITOR_KEY")
    if secret and monitor:
        return Keys(read_key(Path(secret), "secret"), read_key(Path(monitor), "public"))
    if secret or monitor:
        raise Error("a source needs both its own secret key (TERMOS_KEY) and the monitor's public key "
                    "(TERMOS_MONITOR_KEY)")
    return None


def read_key(path: Path, kind: str) -> bytes:
    try:
        found = KEY_FILE.fullmatch(path.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        raise Error(f"{path}: cannot read the key: {error.strerror}") from None
    if not found:
        raise Error(f"{path}: not a key file as `termos keys` writes it (one line of ASCII text)")
    if found[1] != kind:
        raise Error(f"{path}: this is a {found[1]} key, where a {kind} one belongs")
    return found[2].encode()
