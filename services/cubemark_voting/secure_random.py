"""Draws that nobody can predict, from the operating system."""

import os
from random import SystemRandom

_WORDS_PER_READ = 4096
_words: list[int] = []
os.register_at_fork(after_in_child=_words.clear)


class SecureRandom(SystemRandom):
    """`SystemRandom` that reads many words at once.

    A matchup takes a dozen draws, and each call to the system hands the interpreter to another request's thread.
    """

    def random(self) -> float:
        return self.getrandbits(53) / 2**53

    def getrandbits(self, k: int) -> int:
        if k > 64:
            return self.getrandbits(k - 64) << 64 | self.getrandbits(64)
        while True:
            try:
                return _words.pop() >> 64 - k
            except IndexError:
                _words.extend(memoryview(os.urandom(8 * _WORDS_PER_READ)).cast("Q"))
