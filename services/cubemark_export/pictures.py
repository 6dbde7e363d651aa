"""Pictures of a build: a still for papers and thumbnails, and a turntable."""

from io import BytesIO

from PIL import Image

from cubemark_export.render import blocks, framing
from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.build import Build

ASPECT = 4 / 3
MIN_SIZE = 16
MAX_PNG_SIZE = 4096
MAX_GIF_SIZE = 960

_FRAMES = 48
_FRAME_MILLISECONDS = 90
# From white through the greys of the ground's shade, which would show as bands if left to compete for the palette.
_SHADES = [(255, 255, 255), *((grey, grey, grey + (255 - grey) // 14) for grey in range(248, 172, -4))]


def png(build: Build, size: int = 1200) -> bytes:
    """The build from the viewer's opening angle, `size` pixels wide and 4:3, on a transparent background."""
    height = _height(size, MAX_PNG_SIZE)
    (picture,) = blocks.render(build, [framing.portrait(build.cells, ASPECT)], size, height)
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def gif(build: Build, size: int = 480) -> bytes:
    """One turn of the build, `size` pixels wide and 4:3. It is on white, as a GIF has no partial transparency."""
    height = _height(size, MAX_GIF_SIZE)
    frames = blocks.render(build, framing.turntable(build.cells, ASPECT, _FRAMES), size, height, samples=2)
    # One palette for all frames, so that colours do not flicker.
    palette = _palette([_on_white(frame) for frame in frames[:: _FRAMES // 6]])
    first, *rest = (_on_white(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=_FRAME_MILLISECONDS, loop=0, optimize=False)
    return file.getvalue()


def _height(size: int, most: int) -> int:
    if not MIN_SIZE <= size <= most:
        raise BadInput(f"This picture can be from {MIN_SIZE} to {most} pixels wide, not {size}.")
    return round(size / ASPECT)


def _on_white(frame: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame).convert("RGB")


def _palette(frames: list[Image.Image]) -> Image.Image:
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(frames)))
    for row, frame in enumerate(frames):
        sheet.paste(frame, (0, row * height))
    palette = sheet.quantize(255 - len(_SHADES), Image.Quantize.MAXCOVERAGE, kmeans=1000)
    # Pillow matches colours to six bits a channel, so any near-white entry would take the background from white.
    colours = [colour for colour in zip(*[iter(palette.getpalette() or [])] * 3, strict=True) if min(colour) < 248]
    palette.putpalette([channel for colour in _SHADES + colours for channel in colour])
    return palette
