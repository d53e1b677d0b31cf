"""A link holds a whole Scene: the native file, deflated, in URL-safe base 64 after `#scene=`."""

import base64
import zlib

from engine import Scene, TooLarge, UnreadableFile
from engine.formats import native

from .teaching import LessonSettings

MAX_LENGTH = 30_000
_MAX_UNPACKED = 4 * 2**20


def encode(scene: Scene) -> str:
    text = native.dumps(_asking(scene)).encode()
    if len(text) <= _MAX_UNPACKED:
        code = base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
        if len(code) <= MAX_LENGTH:
            return code
    raise TooLarge(
        f"This network does not fit in a link of {MAX_LENGTH:,} characters. Share the file instead."
    )


def _asking(scene: Scene) -> Scene:
    """A question opens as a question, though the sender has seen its answer."""
    steps, at = scene.lesson.steps if scene.lesson else (), LessonSettings.of(scene).step
    if 0 <= at < len(steps) and steps[at].answer:
        return scene.with_settings(LessonSettings.of(scene).replace(concealed=True))
    return scene


def decode(code: str) -> Scene:
    too_large = TooLarge(
        "This link is longer than Bayesboard makes them. Ask for the file instead."
    )
    if len(code) > MAX_LENGTH:
        raise too_large
    unpacker = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(code + "===")
        text = unpacker.decompress(packed, _MAX_UNPACKED + 1)
        if len(text) > _MAX_UNPACKED:
            raise too_large
        if unpacker.eof:
            return native.loads(text.decode())
    except (ValueError, zlib.error):
        pass
    raise UnreadableFile("This link is cut off or damaged. Ask for the whole link, or the file.")
