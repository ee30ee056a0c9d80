from PIL import Image

from arena.models.hosted.pictures import fitted


def test_pictures_that_are_asked_about_in_turn_are_each_encoded_once(tmp_path):
    paths = [tmp_path / f"{number}.png" for number in range(64)]
    for path in paths:
        Image.new("RGB", (40, 30)).save(path)
    sent = [fitted(path, 512) for path in paths]
    for path in paths:
        path.unlink()
    assert [fitted(path, 512) for path in paths] == sent
