"""A link holds a whole Scene: the native file, deflated, in URL-safe base 64 after `#scene=`."""

import base64
import zlib

from engine import Scene, TooLarge, UnreadableFile
from engine.formats import native
from engine.model.equations import read_number
from engine.model.evidence import Findings

from .settings import shareable
from .teaching import LessonSettings

MAX_LENGTH = 30_000
_MAX_UNPACKED = 4 * 2**20


def encode(scene: Scene) -> str:
    # No number is shorter than "0.0,", so this is known before any is written.
    if 4 * sum(node.table.size for node in scene.network.values()) > _MAX_UNPACKED:
        raise _too_long("network")
    return packed(shared(scene), "network")


def shared(scene: Scene) -> str:
    """The native file for other people, with nothing private in it."""
    return native.dumps(shareable(_asking(scene), "link"))


def packed(text: str, what: str) -> str:
    if len(content := text.encode()) <= _MAX_UNPACKED:
        code = base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")
        if len(code) <= MAX_LENGTH:
            return code
    raise _too_long(what)


def _too_long(what: str) -> TooLarge:
    return TooLarge(
        f"This {what} does not fit in a link of {MAX_LENGTH:,} characters. Share the file instead."
    )


def _asking(scene: Scene) -> Scene:
    """A question opens as a question, though the sender has seen its answer."""
    steps, at = scene.lesson.steps if scene.lesson else (), LessonSettings.of(scene).step
    if 0 <= at < len(steps) and steps[at].answer:
        return LessonSettings.changed(scene, concealed=True)
    return scene


def decode(code: str) -> Scene:
    return native.loads(unpacked(code))


def unpacked(code: str) -> str:
    too_large = TooLarge(
        "This link is longer than Bayesboard makes them. Ask for the file instead."
    )
    if len(code) > MAX_LENGTH:
        raise too_large
    unpacker = zlib.decompressobj()
    try:
        deflated = base64.urlsafe_b64decode(code + "===")
        text = unpacker.decompress(deflated, _MAX_UNPACKED + 1)
        if len(text) > _MAX_UNPACKED:
            raise too_large
        if unpacker.eof:
            return text.decode()
    except (ValueError, zlib.error):
        pass
    raise UnreadableFile("This link is cut off or damaged. Ask for the whole link, or the file.")


def with_seen(scene: Scene, seen: str) -> Scene:
    """The scene with the findings of an address, such as `Alarm:true,Temperature:38.5`."""
    evidence = {
        name: read_number(found) if scene.network.node(name).continuous else found
        for name, _, found in (one.partition(":") for one in seen.split(","))
    }
    Findings.of(scene.network, evidence)
    return scene.replace(evidence=evidence)
