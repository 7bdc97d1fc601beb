"""A forked process inherits a client but not its sending thread, so its events would go nowhere."""

import mmap
from typing import Final

MISUSE: Final = "a forked process used its parent's client; make a Client in each process"
MISUSED: Final = 0
CLOSED: Final = 1


class ForkGuard:
    """Carries word of such an attempt back to the client's owner, in memory that the two share.

    Each side sets its own flag before it reads the other's, so at least one of them sees both.
    """

    def __init__(self) -> None:
        self._flags = mmap.mmap(-1, 2)

    def report_misuse(self) -> bool:
        """For the forked process. False if the owner has ended the source, and will not look again."""
        self._flags[MISUSED] = 1
        return not self._flags[CLOSED]

    def check(self) -> None:
        """For the owner."""
        if self._flags[MISUSED]:
            raise ValueError(MISUSE)

    def close(self) -> None:
        """The owner's last look."""
        self._flags[CLOSED] = 1
        self.check()
