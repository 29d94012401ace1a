"""Small files that claim, or unpack to, far more than they should. They are built by hand, a byte at a time."""

import functools
import struct
import zlib
from pathlib import Path

MB = 1 << 20


@functools.cache
def packed_zeros(count: int) -> bytes:
    """A zlib stream. One block of a megabyte is repeated, so a gigabyte takes no time to make."""
    packer = zlib.compressobj(9, wbits=-15)
    block = packer.compress(bytes(MB)) + packer.flush(zlib.Z_FULL_FLUSH)
    tail = packer.compress(bytes(count % MB)) + packer.flush()
    return b"\x78\xda" + block * (count // MB) + tail + struct.pack(">HH", count % 65521, 1)


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width: int, height: int, more: bytes = b"") -> bytes:
    """Black, at one bit a pixel. The rows stop after 200 MB."""
    rows = packed_zeros(min(height * (1 + (width + 7) // 8), 200 * MB))
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + more + png_chunk(b"IDAT", rows) + png_chunk(b"IEND", b"")


def png_with_text() -> bytes:
    return png(70, 70, png_chunk(b"zTXt", b"Comment\0\0" + packed_zeros(7 * MB)) * 500)


def png_with_profiles() -> bytes:
    header = struct.pack(
        ">I4xB3x4s4s4s12x4s28x3I", 7 * MB, 2, b"mntr", b"GRAY", b"XYZ ", b"acsp", 63190, 65536, 54061
    )
    return png(70, 70, png_chunk(b"iCCP", b"p\0\0" + zlib.compress(header.ljust(7 * MB, b"\0"))) * 500)


def jpeg_marker(code: int, data: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, code, len(data) + 2) + data


def jpeg(width: int, height: int, more: bytes = b"", colours: int = 1, scans: int = 0) -> bytes:
    """Progressive and grey all over. Each of the `scans` passes over every block in a few bytes."""
    numbers = range(1, colours + 1)
    blocks = ((width + 7) // 8) * ((height + 7) // 8)
    one_code = b"\x01" + bytes(15)
    frame = struct.pack(">BHHB", 8, height, width, colours) + b"".join(bytes([n, 0x11, 0]) for n in numbers)
    means = bytes([colours]) + b"".join(bytes([n, 0]) for n in numbers) + bytes(3)
    # Fifteen zero bits say that the next 16 384 blocks are empty.
    scan = jpeg_marker(0xDA, b"\x01\x01\x00\x01\x3f\x00") + bytes((15 * ((blocks + 16383) // 16384) + 7) // 8)
    return b"".join(
        [
            b"\xff\xd8" + more,
            jpeg_marker(0xDB, b"\0" + b"\x01" * 64),
            jpeg_marker(0xC2, frame),
            jpeg_marker(0xC4, b"\x00" + one_code + b"\x00" + b"\x10" + one_code + b"\xe0"),
            jpeg_marker(0xDA, means) + bytes(min((blocks * colours + 7) // 8, MB)),
            scan * scans + b"\xff\xd9",
        ]
    )


def riff(chunks: dict[bytes, bytes]) -> bytes:
    body = b"".join(kind + struct.pack("<I", len(data)) + data for kind, data in chunks.items())
    return b"RIFF" + struct.pack("<I", len(body) + 4) + b"WEBP" + body


def lossless_pixels(side: int) -> bytes:
    """Five codes of one symbol each, with which a pixel takes no bits."""
    return b"\x2f" + struct.pack("<I", (side - 1) * (1 + (1 << 14))) + (0x11111 << 3).to_bytes(5, "little")


def webp(side: int) -> bytes:
    return riff({b"VP8L": lossless_pixels(side)})


def webp_canvas(width: int, height: int) -> bytes:
    """Only the extended header can claim over 16 384 a side."""
    canvas = bytes(4) + (width - 1).to_bytes(3, "little") + (height - 1).to_bytes(3, "little")
    return riff({b"VP8X": canvas, b"VP8L": lossless_pixels(64)})


def tiff(width: int, height: int, tile: int = 0, samples: int = 1, model: int = 1) -> bytes:
    """Bytes in one deflated strip or tile. They stop after 2 GB."""
    data = packed_zeros(min((tile * tile or width * height) * samples, 2000 * MB))
    tags = {256: width, 257: height, 258: 8, 259: 8, 262: model, 277: samples, 530: 0x10001}
    tags |= {322: tile, 323: tile, 324: 8, 325: len(data)} if tile else {273: 8, 278: height, 279: len(data)}
    entries = [
        struct.pack("<HHII", tag, *((3, 2) if tag == 530 else (4, 1)), tags[tag]) for tag in sorted(tags)
    ]
    directory = struct.pack("<H", len(tags)) + b"".join(entries) + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(data)) + data + directory


def exr_attribute(name: bytes, kind: bytes, value: bytes, length: int = 0) -> bytes:
    return name + b"\0" + kind + b"\0" + struct.pack("<I", length or len(value)) + value


def exr(width: int, height: int, tile: int = 0, channels: int = 1, more: bytes = b"") -> bytes:
    """Floats with ZIP compression. Every entry of its table leads to the same rows."""
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    names = b"".join(b"C%05d\0" % n + struct.pack("<4i", 2, 0, 1, 1) for n in range(channels))
    header = b"".join(
        [
            struct.pack("<II", 20000630, 0x202 if tile else 2) + more,
            exr_attribute(b"channels", b"chlist", names + b"\0"),
            exr_attribute(b"compression", b"compression", b"\x03"),
            exr_attribute(b"dataWindow", b"box2i", window),
            exr_attribute(b"displayWindow", b"box2i", window),
            exr_attribute(b"lineOrder", b"lineOrder", b"\0"),
            exr_attribute(b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
            exr_attribute(b"screenWindowCenter", b"v2f", bytes(8)),
            exr_attribute(b"screenWindowWidth", b"float", struct.pack("<f", 1)),
            exr_attribute(b"tiles", b"tiledesc", struct.pack("<IIB", tile, tile, 0)) if tile else b"",
            b"\0",
        ]
    )
    blocks = 1 if tile else min((height + 15) // 16, 5000)
    rows = packed_zeros(min(4 * width * channels * (height if tile else 16), 2000 * MB))
    table = struct.pack("<Q", len(header) + 8 * blocks) * blocks
    return header + table + bytes(16 if tile else 4) + struct.pack("<I", len(rows)) + rows


def write_sparse(path: Path, size: int, start: bytes = b"") -> None:
    """Zeros that take no room on the disk."""
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


def write_grid(path: Path, width: int, height: int) -> None:
    """An .asc, .bil or RAW file of the right length, with its header."""
    header = f"ncols {width}\nnrows {height}\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
    write_sparse(path, 2 * width * height, header.encode() if path.suffix == ".asc" else b"")
    if path.suffix == ".bil":
        path.with_suffix(".hdr").write_text(header + "nbits 16\nbyteorder I\n")
    elif path.suffix == ".r16" and width != height:
        path.with_suffix(".json").write_text(f'{{"width": {width}, "height": {height}}}')
