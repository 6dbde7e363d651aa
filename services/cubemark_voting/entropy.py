"""The system's randomness, fetched in bulk."""

import os
from array import array
from random import SystemRandom

_WORD_BITS = 64
_FLOAT_BITS = 53
_WORDS_AT_ONCE = 1024


class BufferedRandom(SystemRandom):
    """A matchup needs half a dozen draws, and a system call for each would hand the interpreter to another thread.

    Threads may share one. Processes may not, so make it after any fork.
    """

    def __init__(self) -> None:
        super().__init__()
        self._words = array("Q")

    def getrandbits(self, k: int) -> int:
        if k > _WORD_BITS:
            return super().getrandbits(k)
        while True:
            try:
                return self._words.pop() >> (_WORD_BITS - k)
            except IndexError:
                self._words = array("Q", os.urandom(_WORDS_AT_ONCE * _WORD_BITS // 8))

    def random(self) -> float:
        return self.getrandbits(_FLOAT_BITS) / (1 << _FLOAT_BITS)
