"""The bytes of a .gltf or .glb file, to and from its JSON and its binary chunk."""

import json
import struct
from typing import NoReturn

from supple.errors import InvalidValueError
from supple.formats.files import decode_text
from supple.formats.gltf.tree import Json

_MAGIC, _JSON, _BINARY = b"glTF", b"JSON", b"BIN\0"
_HEADER = struct.Struct("<4sII")  # magic, version, length of the file
_CHUNK = struct.Struct("<I4s")  # length of the contents, kind


def split(data: bytes) -> tuple[bytes, memoryview | None]:
    """The JSON text and the binary chunk, if any. The contents say which container it is, not the suffix."""
    if not data.startswith(_MAGIC):
        return data, None
    if len(data) < _HEADER.size:
        raise InvalidValueError("the file is cut short inside its header; copy or export it again")
    _, version, length = _HEADER.unpack_from(data)
    if version != 2:
        raise InvalidValueError(f"this is GLB version {version}; export it as glTF 2.0")
    if length > len(data):
        raise InvalidValueError(f"the file is cut short: {len(data):,} of {length:,} bytes; copy or export it again")
    chunks = _chunks(memoryview(data), length)
    if _JSON not in chunks:
        raise InvalidValueError("the GLB has no JSON chunk; export it again")
    return bytes(chunks[_JSON]), chunks.get(_BINARY)


def parse(text: bytes) -> Json:
    """The document in `text`, which is known only to be an object that calls itself glTF 2."""
    source = decode_text(text).rstrip("\0")
    if not source.lstrip().startswith("{"):
        raise InvalidValueError("this is no glTF file: it holds neither a GLB header nor a JSON object")
    try:
        document: Json = json.loads(source, parse_constant=_refuse_constant, strict=False)
    except RecursionError:
        raise InvalidValueError("the JSON is nested too deeply") from None
    except ValueError as error:
        raise InvalidValueError(f"the JSON is broken or cut short: {error}") from None
    asset = document.get("asset")
    if not isinstance(asset, dict) or "version" not in asset:
        raise InvalidValueError("this is no glTF file: its JSON has no asset.version")
    if str(asset["version"]).partition(".")[0] != "2":
        raise InvalidValueError(f"this is glTF version {asset['version']!r:.20}; export it as glTF 2.0")
    return document


def dump(document: Json) -> bytes:
    """`document` as compact JSON."""
    try:
        return json.dumps(document, separators=(",", ":"), allow_nan=False, check_circular=False).encode()
    except ValueError:
        raise InvalidValueError("a material, an extension or extras hold a number that is not finite") from None


def join(text: bytes, binary: bytes) -> bytes:
    """A GLB file."""
    parts = []
    for kind, contents, filler in ((_JSON, text, b" "), (_BINARY, binary, b"\0")):
        if contents:
            padding = filler * (-len(contents) % 4)
            parts += [_CHUNK.pack(len(contents) + len(padding), kind), contents, padding]
    return b"".join([_HEADER.pack(_MAGIC, 2, _HEADER.size + sum(map(len, parts))), *parts])


def _chunks(data: memoryview, length: int) -> dict[bytes, memoryview]:
    chunks: dict[bytes, memoryview] = {}
    start = _HEADER.size
    while start + _CHUNK.size <= length and len(chunks) < 2:  # the two that matter come first
        size, kind = _CHUNK.unpack_from(data, start)
        start += _CHUNK.size
        if start + size > len(data):
            raise InvalidValueError(f"the chunk at byte {start:,} runs past the end of the file; export it again")
        if kind in chunks:
            break
        chunks[kind] = data[start : start + size]
        start += size
    return chunks


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number that JSON allows")
