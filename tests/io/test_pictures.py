import hashlib
import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageFile, PngImagePlugin

from arena.errors import ArenaError
from arena.io import pictures
from arena.io.pictures import normalise, normalise_file, thumbnail

RED, GREEN, BLUE, BLACK, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)
UPRIGHT = [RED, GREEN, BLUE, BLACK]
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "TIFF", "BMP"]
WITH_EXIF = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF"]
# The stored corners for each tag, from the EXIF standard's table of where row 0 and column 0 belong.
STORED = {
    1: [RED, GREEN, BLUE, BLACK],
    2: [GREEN, RED, BLACK, BLUE],
    3: [BLACK, BLUE, GREEN, RED],
    4: [BLUE, BLACK, RED, GREEN],
    5: [RED, BLUE, GREEN, BLACK],
    6: [GREEN, BLACK, RED, BLUE],
    7: [BLACK, GREEN, BLUE, RED],
    8: [BLUE, RED, BLACK, GREEN],
}


def quarters(colours=UPRIGHT, size=(96, 64)):
    return Image.fromarray(np.array(colours, np.uint8).reshape(2, 2, 3)).resize(
        size, Image.Resampling.NEAREST
    )


def saved(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def seen(data, page=1):
    result = normalise(data, page)
    image = Image.open(io.BytesIO(result.data))
    assert (image.mode, image.size) == ("RGB", (result.picture.width, result.picture.height))
    return image


def assert_quarters(image, colours, tolerance=12):
    found = [image.getpixel((image.width * x // 4, image.height * y // 4)) for y in (1, 3) for x in (1, 3)]
    np.testing.assert_allclose(found, colours, atol=tolerance)


def greys(*levels):
    return [(level,) * 3 for level in levels]


def exif_of(tags):
    exif = Image.Exif()
    exif.update(tags)
    return exif.tobytes()


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_read_and_keeps_its_id_a_second_time(format):
    data = saved(quarters(), format)
    assert_quarters(seen(data), UPRIGHT)
    first = normalise(data)
    assert first.picture.id == hashlib.sha256(first.data).hexdigest()
    assert normalise(data) == normalise(first.data) == first


@pytest.mark.parametrize("format", WITH_EXIF)
@pytest.mark.parametrize("tag", STORED)
def test_orientation(format, tag):
    stored = quarters(STORED[tag], (96, 64) if tag < 5 else (64, 96))
    image = seen(saved(stored, format, exif=exif_of({274: tag})))
    assert image.size == (96, 64)
    assert_quarters(image, UPRIGHT)
    assert not image.getexif()


def test_real_photographs_come_out_upright(shared_data):
    five, six, eight = (
        seen((shared_data / "exif" / f"{name}.jpg").read_bytes())
        for name in ("Landscape_5", "Landscape_6", "Portrait_8")
    )
    assert (five.size, six.size, eight.size) == ((1800, 1200), (1800, 1200), (1200, 1800))
    five, six, eight = (np.asarray(image.convert("L").reduce(20), float) for image in (five, six, eight))
    assert np.abs(five - six).mean() < 3  # neither is mirrored
    for picture in (six, eight):
        assert picture[:10].mean() > picture[-10:].mean()  # the sky is at the top


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_unreadable_exif_does_not_cost_the_picture(format):
    assert_quarters(seen(saved(quarters(), format, exif=b"Exif\0\0not a directory")), UPRIGHT)


def test_orientation_beside_a_tag_of_the_wrong_type():
    entries = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", 282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    assert_quarters(seen(saved(quarters(STORED[6]), "JPEG", exif=exif)), UPRIGHT)


@pytest.mark.parametrize("format", ["PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_alpha_is_laid_on_white(format):
    image = quarters([RED, BLACK, BLACK, BLACK])
    image.putalpha(quarters(greys(255, 0, 128, 255)).convert("L"))
    assert_quarters(seen(saved(image, format)), [RED, *greys(255, 127, 0)])


def test_grey_with_alpha():
    image = Image.new("L", (96, 64), 55)
    image.putalpha(quarters(greys(255, 0, 128, 255)).convert("L"))
    assert_quarters(seen(saved(image, "PNG")), greys(55, 255, 155, 55), 1)


@pytest.mark.parametrize("format", ["PNG", "GIF"])
def test_palette_with_a_clear_entry(format):
    image = quarters().quantize(4)
    data = saved(image, format, transparency=image.getpixel((0, 0)))
    assert_quarters(seen(data), [WHITE, GREEN, BLUE, BLACK], 0)


def test_colour_key():
    assert_quarters(seen(saved(quarters(), "PNG", transparency=GREEN)), [RED, WHITE, BLUE, BLACK], 0)
    grey = quarters(greys(0, 50, 100, 150)).convert("L")
    assert_quarters(seen(saved(grey, "PNG", transparency=50)), greys(0, 255, 100, 150), 0)


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk(format):
    data = saved(Image.new("CMYK", (16, 16), (0, 255, 255, 0)), format)
    assert_quarters(seen(data), [RED] * 4)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "BMP"])
def test_one_bit_and_palette(format):
    colours = [BLACK, WHITE, WHITE, BLACK]
    assert_quarters(seen(saved(quarters(colours).convert("1"), format)), colours, 0)
    assert_quarters(seen(saved(quarters().quantize(4), format)), UPRIGHT, 0)


@pytest.mark.parametrize(
    ("format", "dtype", "white"),
    [("PNG", "<u2", 65535), ("TIFF", "<u2", 65535), ("TIFF", ">u2", 65535), ("TIFF", "f4", 1)],
)
def test_deep_greys_are_scaled_and_not_clipped(format, dtype, white):
    values = (np.array([[0, 0.2], [0.6, 1]]) * white).astype(dtype).repeat(8, 0).repeat(8, 1)
    assert_quarters(seen(saved(Image.fromarray(values), format)), greys(0, 51, 153, 255), 1)


def srgb_profile():
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize("format", WITH_EXIF)
def test_a_colour_profile_is_applied(format):
    swapped = srgb_profile().replace(b"rXYZ", b"####").replace(b"bXYZ", b"rXYZ").replace(b"####", b"bXYZ")
    image = seen(saved(quarters(), format, icc_profile=swapped))
    assert_quarters(image, [BLUE, GREEN, RED, BLACK])
    assert "icc_profile" not in image.info


@pytest.mark.parametrize("mode", ["L", "LA"])
def test_a_grey_profile_is_applied(mode):
    header = srgb_profile()[4:128].replace(b"RGB ", b"GRAY")
    linear = struct.pack(">I4sII", 1, b"kTRC", 144, 12) + b"curv" + bytes(8)
    image = Image.new("L", (8, 8), 128).convert(mode)
    data = saved(image, "PNG", icc_profile=struct.pack(">I", 156) + header + linear)
    assert_quarters(seen(data), greys(188) * 4, 2)  # half the light, in sRGB


def test_a_broken_profile_is_ignored():
    assert_quarters(seen(saved(quarters(), "PNG", icc_profile=b"nonsense")), UPRIGHT, 0)


def private_files():
    exif = exif_of({270: "PRIVATE", 0x8825: {1: "N", 2: (35.0, 39.0, 31.0), 18: "PRIVATE"}})
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", "PRIVATE")
    scans = saved(quarters(), "JPEG", progressive=True)
    last = scans.rindex(b"\xff\xda")
    return {
        **{f"{format} exif": saved(quarters(), format, exif=exif) for format in WITH_EXIF},
        **{f"{f} xmp": saved(quarters(), f, xmp=b"<x>PRIVATE</x>") for f in ("JPEG", "WEBP", "AVIF", "HEIF")},
        **{f"{f} comment": saved(quarters(), f, comment=b"PRIVATE") for f in ("JPEG", "GIF")},
        "PNG text": saved(quarters(), "PNG", pnginfo=text),
        "after the end": saved(quarters(), "JPEG") + b"PRIVATE\xff\xd9",
        "between scans": scans[:last] + b"\xff\xfe\0\x09PRIVATE" + scans[last:],
    }


def test_metadata_is_dropped():
    for name, data in private_files().items():
        assert b"PRIVATE" in data, name
        result = normalise(data)
        assert b"PRIVATE" not in result.data, name
        assert not seen(data).getexif(), name
        assert normalise(result.data) == result, name


def test_a_plain_jpeg_is_not_compressed_again():
    data = saved(quarters(), "JPEG", quality=60)
    assert normalise(data).data == data


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
@pytest.mark.parametrize(("size", "expected"), [((8192, 64), (4096, 32)), ((1, 20000), (1, 4096))])
def test_a_long_side_is_scaled_down(format, size, expected):
    assert seen(saved(Image.new("RGB", size), format)).size == expected


@pytest.mark.parametrize(("size", "expected"), [((1, 4096), (1, 100)), ((4096, 2), (200, 1))])
def test_a_thin_picture_has_a_thumbnail(size, expected):
    small = thumbnail(io.BytesIO(saved(Image.new("RGB", size), "PNG")), (200, 100))
    assert Image.open(io.BytesIO(small)).size == expected


def test_an_animation_shows_its_first_frame():
    data = saved(quarters(), "GIF", save_all=True, append_images=[quarters(STORED[3])])
    assert_quarters(seen(data), UPRIGHT)


@pytest.mark.parametrize(("format", "size"), [("PDF", (400, 200)), ("TIFF", (144, 72))])
def test_a_chosen_page(format, size):
    data = saved(quarters(), format, save_all=True, append_images=[quarters(STORED[3], (144, 72))])
    assert_quarters(seen(data), UPRIGHT)
    assert_quarters(seen(data, 2), STORED[3])
    assert seen(data, 2).size == size  # the PDF page is two inches by one
    second = normalise(data, 2)
    assert second.pages == 2
    assert normalise(second.data).picture == second.picture
    for page in (0, -1, 3):
        with pytest.raises(ArenaError, match=f"no page {page}: the file has 2"):
            normalise(data, page)


def pdf(page=b"/MediaBox[0 0 72 36]", trailer=b""):
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R%s>>" % page,
        b"<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"11" * 32, b"22" * 32),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R" + trailer + b">>\n%%EOF"


def test_a_pdf_page_is_white_turned_and_bounded():
    image = seen(pdf(b"/MediaBox[0 0 72 36]/Rotate 90"))
    assert image.size == (100, 200)
    assert_quarters(image, [WHITE] * 4, 0)
    assert 4000 < seen(pdf(b"/MediaBox[0 0 14400 72]")).width <= 4096


REFUSED = {
    "empty": (b"", "empty"),
    "text": (b"hello", "not a picture"),
    "svg": (b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>', "Use JPEG, PNG"),
    "locked pdf": (pdf(trailer=b"/Encrypt 4 0 R/ID[<00><00>]"), "has a password"),
    "cut pdf": (pdf()[:40], "PDF is damaged"),
}


@pytest.mark.parametrize(("data", "told"), REFUSED.values(), ids=REFUSED)
def test_what_is_not_a_picture_is_refused(data, told):
    with pytest.raises(ArenaError, match=told):
        normalise(data)


def test_a_photo_has_one_page():
    with pytest.raises(ArenaError, match="no page 2: the file has 1"):
        normalise(saved(quarters(), "JPEG"), 2)


@pytest.mark.parametrize("format", FORMATS)
def test_a_truncated_file_is_refused(format):
    noise = Image.frombytes("RGB", (64, 64), random.Random(0).randbytes(64 * 64 * 3))
    data = saved(noise, format)
    with pytest.raises(ArenaError, match=r"damaged|not a picture"):
        normalise(data[: len(data) * 2 // 3])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", [*FORMATS, "PDF"])
def test_damage_gives_a_picture_or_a_message(format, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 100_000)
    whole, chance = saved(quarters(size=(16, 16)), format), random.Random(0)
    for _ in range(100):
        data = bytearray(whole)
        data[chance.randrange(min(len(data), 300))] = chance.choice([0, 1, 2, 5, 11, 255])
        try:
            assert normalise(bytes(data)).data
        except ArenaError as error:
            assert str(error)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_without_decoding(side, monkeypatch):
    data = saved(quarters(), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    data = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda self: pytest.fail("decoded"))
    with pytest.raises(ArenaError, match="limit of 120 megapixels"):
        normalise(data)


def test_too_large_a_file_is_refused_without_reading(tmp_path, monkeypatch):
    with (tmp_path / "large.jpg").open("wb") as file:
        file.truncate(100_000_001)
    monkeypatch.setattr(type(tmp_path), "read_bytes", lambda self: pytest.fail("read"))
    with pytest.raises(ArenaError, match="limit of 100 MB"):
        normalise_file(tmp_path / "large.jpg")


def test_a_file_is_judged_by_its_content_and_named_when_missing(tmp_path):
    (tmp_path / "写真.jpg").write_bytes(saved(quarters(), "PNG"))
    assert normalise_file(tmp_path / "写真.jpg").picture.format == "png"
    for path in (tmp_path / "missing.jpg", tmp_path):
        with pytest.raises(ArenaError, match=f"Cannot read .*{path.name}"):
            normalise_file(path)
