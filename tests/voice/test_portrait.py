import pytest
from PIL import ExifTags, Image

from tests.charts.samples import picture


def portrait(path):
    return picture({"kind": "portrait", "version": 1, "path": str(path)})


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "webp"])
def test_a_large_picture_shrinks_and_keeps_its_shape_and_colour(tmp_path, suffix):
    Image.new("RGB", (600, 300), (200, 30, 90)).save(path := tmp_path / f"persona.{suffix}")
    image = portrait(path)
    assert image.size == (256, 128)
    assert image.getpixel((100, 60)) == pytest.approx((200, 30, 90, 255), abs=4)


def test_a_small_picture_keeps_its_size_and_transparency(tmp_path):
    Image.new("RGBA", (40, 60), (10, 20, 30, 0)).save(path := tmp_path / "persona.png")
    image = portrait(path)
    assert (image.size, image.getpixel((0, 0))[3]) == ((40, 60), 0)


def test_a_photo_is_turned_upright_and_loses_its_metadata(tmp_path):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "Ada"})
    Image.new("RGB", (60, 40)).save(path := tmp_path / "persona.jpg", exif=exif)
    image = portrait(path)
    assert (image.size, dict(image.getexif())) == ((40, 60), {})


def test_sixteen_bit_grey_stays_grey(tmp_path):
    Image.new("I;16", (8, 8), 100 * 257).save(path := tmp_path / "persona.png")
    assert portrait(path).getpixel((0, 0)) == pytest.approx((100, 100, 100, 255), abs=1)


def test_a_file_that_is_no_picture_is_an_error(tmp_path):
    (path := tmp_path / "persona.png").write_text("not a picture")
    with pytest.raises(OSError, match="cannot identify"):
        portrait(path)
