"""The pictures of a scene, checked before anything decodes them in full."""

import base64
import io
import warnings
from functools import cache
from typing import Literal

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.models import Picture
from cubemark_schema.text.reading import MEGABYTE

VIEW_COUNT = 4
MAX_VIEW_BYTES = 32 * MEGABYTE
MAX_SIDE = 8192
MAX_PIXELS = 4096 * 4096

MediaType = Literal["image/png", "image/jpeg", "image/webp"]
_TYPES: dict[str, MediaType] = {"PNG": "image/png", "JPEG": "image/jpeg", "WEBP": "image/webp"}


def check_view(data: bytes, source: str) -> MediaType:
    """Check a picture's format and size from its header alone, and return its media type."""
    from PIL import Image

    huge = TooLarge(f"The image {source} is too large: the limits are {MAX_SIDE} pixels a side, {MAX_PIXELS:,} in all.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=list(_TYPES)) as image:
            if max(image.size) > MAX_SIDE or image.width * image.height > MAX_PIXELS:
                raise huge
            return _TYPES.get(image.format or "", "image/jpeg")
    except Image.DecompressionBombError:
        raise huge from None
    except (OSError, ValueError, SyntaxError):
        raise BadInput(f"{source} is not a PNG, JPEG or WebP image. Render it again.") from None


def picture_of(data: bytes, caption: str) -> Picture:
    """A view that decodes in full, so that a broken one is found before it is paid for."""
    from PIL import Image

    media_type = check_view(data, caption)
    try:
        with Image.open(io.BytesIO(data)) as image:
            image.load()
    except (OSError, ValueError, SyntaxError):
        raise BadInput(f"The image {caption} is damaged. Render it again.") from None
    return Picture(caption=caption, media_type=media_type, base64=base64.b64encode(data).decode())


@cache
def plain_pictures() -> tuple[Picture, ...]:
    """Four small green views, for when no scene is at hand."""
    from PIL import Image

    file = io.BytesIO()
    Image.new("RGB", (128, 72), (70, 160, 60)).save(file, "PNG")
    return tuple(picture_of(file.getvalue(), f"view_{number + 1}") for number in range(VIEW_COUNT))
