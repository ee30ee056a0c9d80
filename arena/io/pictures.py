"""Turns an uploaded file into the one picture that models, judges, people and exports all see."""

import base64
import hashlib
import io
import re
import struct
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pillow_heif
import pypdfium2
from PIL import ExifTags, Image, ImageCms, JpegImagePlugin, UnidentifiedImageError

from arena.errors import ArenaError, cannot_read, first_line
from arena.records.answers import Picture
from evaluators.benchmarks.pdfs import PDFIUM_LOCK
from evaluators.reading.files import check_file_size

MAX_PIXELS = 120_000_000  # a 108-megapixel phone photo fits
MAX_SIDE = 4096  # an A3 page at 200 dpi fits unscaled
PDF_DPI = 200

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "TIFF", "BMP")
_PHOTO_FORMATS = {"JPEG", "MPO", "AVIF", "HEIF"}
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# Pillow's decoders report damage under all of these types.
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    TypeError,
    LookupError,
    OverflowError,
    struct.error,
)

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # such a picture gets an error instead


@dataclass(frozen=True)
class Normalised:
    picture: Picture
    data: bytes
    pages: int = 1
    pixels: str | None = None  # a PNG's, hashed


def pixels_hash(image: Image.Image) -> str:
    return hashlib.sha256(image.tobytes()).hexdigest()


def shrunk(
    image: Image.Image, size: tuple[int, int], resample: Image.Resampling = Image.Resampling.BICUBIC
) -> Image.Image:
    """To fit within `size`. Pillow's `thumbnail` rounds a very thin picture down to nothing."""
    scale = min(size[0] / image.width, size[1] / image.height)
    if min(image.size) * scale < 1:
        return image.resize(
            (max(1, round(image.width * scale)), max(1, round(image.height * scale))), resample
        )
    image.thumbnail(size, resample)
    return image


def normalise_file(path: Path, page: int = 1) -> Normalised:
    try:
        check_file_size(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise cannot_read(path, error) from error
    return normalise(data, page)


def normalise(data: bytes, page: int = 1) -> Normalised:
    """Upright, sRGB, on white, at most MAX_SIDE a side and without metadata. `page` counts from 1."""
    check_file_size(len(data))
    if not data:
        raise ArenaError("The file is empty.")
    try:
        return _from_image(data, page)
    except UnidentifiedImageError as error:
        if b"%PDF-" in data[:1024]:
            return _from_pdf(data, page)
        raise ArenaError(
            "This is not a picture that can be read. Use JPEG, PNG, WebP, AVIF, HEIC, GIF, TIFF, BMP or PDF."
        ) from error
    except Image.DecompressionBombError as error:
        raise _too_many_pixels() from error
    except _DAMAGE as error:
        raise _damaged(error) from error


def normalise_image(image: Image.Image) -> Normalised:
    """A picture that is already open, which is left as it is."""
    if image.width * image.height > MAX_PIXELS:
        raise _too_many_pixels()
    try:
        image.load()
        return _from_pixels(image)
    except _DAMAGE as error:
        raise _damaged(error) from error


def thumbnail(file: Path | io.BytesIO, size: tuple[int, int]) -> bytes:
    """A JPEG that fits within `size`."""
    with Image.open(file) as image:
        shrunk(image, size).convert("RGB").save(buffer := io.BytesIO(), "JPEG", quality=88)
    return buffer.getvalue()


def data_address(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _damaged(error: Exception) -> ArenaError:
    return ArenaError("The picture is damaged: {cause}", cause=first_line(error))


def _too_many_pixels() -> ArenaError:
    return ArenaError(
        "The picture is larger than the limit of {limit} megapixels.", limit=MAX_PIXELS // 10**6
    )


def _check_page(page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise ArenaError("There is no page {page}: the file has {pages}.", page=page, pages=pages)


def _from_image(data: bytes, page: int) -> Normalised:
    with Image.open(io.BytesIO(data), formats=_FORMATS) as source:
        # Scanners write pages into a TIFF; the frames of other formats are animation or previews.
        pages = getattr(source, "n_frames", 1) if source.format == "TIFF" else 1
        _check_page(page, pages)
        if page > 1:
            source.seek(page - 1)
        if source.width * source.height > MAX_PIXELS:
            raise _too_many_pixels()
        if _is_clean_jpeg(source, data):
            source.load()
            return _named(data, source, "jpg")
        scale = min(1, MAX_SIDE / max(source.size))
        # A large JPEG decodes at a half or a quarter of its size for much less work.
        source.draft(None, (max(1, int(source.width * scale)), max(1, int(source.height * scale))))
        source.load()
        return _from_pixels(source, pages)


def _from_pixels(source: Image.Image, pages: int = 1) -> Normalised:
    image = shrunk(_as_seen(source), (MAX_SIDE, MAX_SIDE), Image.Resampling.LANCZOS)
    if (turn := _turn(source)) is not None:
        image = image.transpose(turn)
    return _encode(image, photo=source.format in _PHOTO_FORMATS, pages=pages)


def _turn(image: Image.Image) -> Image.Transpose | None:
    """Pillow's `exif_transpose` also rewrites the other tags, and fails where one is malformed."""
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except _DAMAGE:
        return None


def _is_clean_jpeg(image: Image.Image, data: bytes) -> bool:
    """Such a file is kept as it is: nothing is lost, and an exported picture returns under its own id."""
    return (
        isinstance(image, JpegImagePlugin.JpegImageFile)
        and image.mode == "RGB"
        and max(image.size) <= MAX_SIDE
        and all(marker == "APP0" and len(body) <= 14 for marker, body in image.applist)
        and data.find(b"\xff\xd9") == len(data) - 2  # phones append video and metadata after the end
        and len(re.findall(rb"\xff[\xe0-\xef\xfe]", data)) == len(image.applist)  # none between scans
    )


def _as_seen(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    alpha, grey = None, image.mode in ("L", "LA")
    if image.has_transparency_data:
        image = image.convert("RGBA")
        alpha = image.getchannel("A")
    if image.mode != "CMYK":
        image = image.convert("L" if grey else "RGB")  # the mode that its profile describes
    image = _to_srgb(image, profile)
    return image if alpha is None else Image.composite(image, Image.new("RGB", image.size, "white"), alpha)


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep greys to white instead of scaling them."""
    values = np.nan_to_num(np.asarray(image, dtype=np.float32))
    peak = float(values.max())
    # Only 16-bit files state their range; for the others take the smallest usual one that fits.
    ranges = (65535,) if image.mode.startswith("I;16") else (1, 255, 65535, peak)
    white = next(top for top in ranges if peak <= top)
    grey = np.rint(values.clip(0) * (255 / white)).astype(np.uint8)
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
        except ImageCms.PyCMSError:
            converted = None  # viewers ignore a broken profile too
        if converted is not None:
            return converted
    return image.convert("RGB")


def _from_pdf(data: bytes, page: int) -> Normalised:
    with PDFIUM_LOCK:
        try:
            with pypdfium2.PdfDocument(data) as document:
                document.init_forms()
                pages = len(document)
                _check_page(page, pages)
                sheet = document[page - 1]
                scale = min(PDF_DPI / 72, (MAX_SIDE - 1) / max(sheet.get_size()))
                image = sheet.render(scale=scale).to_pil().convert("RGB")
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise ArenaError("The PDF has a password. Save a copy without one.") from error
            raise ArenaError("The PDF is damaged: {cause}", cause=first_line(error)) from error
    return _encode(image, photo=False, pages=pages)


def _encode(image: Image.Image, *, photo: bool, pages: int = 1) -> Normalised:
    image.info.clear()
    buffer = io.BytesIO()
    if photo:
        image.save(buffer, "JPEG", quality=95, subsampling=0)
    else:
        image.save(buffer, "PNG", compress_level=3)
    return _named(buffer.getvalue(), image, "jpg" if photo else "png", pages)


def _named(data: bytes, image: Image.Image, format: str, pages: int = 1) -> Normalised:
    picture = Picture(hashlib.sha256(data).hexdigest(), *image.size, format)
    return Normalised(picture, data, pages, pixels_hash(image) if format == "png" else None)
