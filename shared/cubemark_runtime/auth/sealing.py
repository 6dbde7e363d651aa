"""Tokens that can be neither read nor forged without the installation's secret."""

import base64
import hmac

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV


class Sealer:
    """AES-SIV. Equal input gives an equal token, so put a nonce in what must differ.

    A token is as long as its content allows: give content a fixed size where its length would tell something.
    """

    def __init__(self, secret: str) -> None:
        self._cipher = AESSIV(hmac.digest(secret.encode(), b"sealing", "sha256"))

    def seal(self, purpose: str, content: bytes) -> str:
        """A URL-safe token that opens only under the same `purpose`."""
        return base64.urlsafe_b64encode(self._cipher.encrypt(content, [purpose.encode()])).rstrip(b"=").decode()

    def open(self, purpose: str, token: str) -> bytes | None:
        """The content, or None for anything that `seal` did not make for this purpose."""
        try:
            sealed = base64.b64decode(token + "=" * (-len(token) % 4), altchars="-_", validate=True)
            return self._cipher.decrypt(sealed, [purpose.encode()])
        except (InvalidTag, ValueError):
            return None
