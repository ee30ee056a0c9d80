import random

import pytest

from evaluators.claims.places import add_places, find_places, known_places
from evaluators.errors import ArenaError


def found(text):
    return [text[start:end] for start, end, _ in find_places(text)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The Eiffel Tower in Paris, France.", ["Eiffel Tower", "Paris", "France"]),
        ("Tokyo Tower over Tokyo's roofs", ["Tokyo Tower", "Tokyo"]),
        ("A beach in Nice. Senso-ji Temple and Mt. Fuji.", ["Nice", "Senso-ji Temple", "Mt. Fuji"]),
        ("Nice weather. Turkey on china plates, with a bowl of Brussels sprouts.", []),
        ("Paris Hilton, a Parisian, meets the New York Yankees at Hakone Shrine.", []),
        ("東京都内の東京タワーと横浜みなとみらい", ["東京", "東京タワー", "横浜", "みなとみらい"]),
        ("ゴールデン・ゲート・ブリッジとタージマハル", ["ゴールデン・ゲート・ブリッジ", "タージマハル"]),
        ("ネクタイ、タイヤ、パリパリの海苔、日本酒とフランス料理", []),
    ],
)
def test_a_place_is_found_only_where_it_is_the_whole_name(text, names):
    assert found(text) == names


def test_every_place_is_found_by_its_names_and_refers_only_to_listed_places():
    places = known_places()
    english = {place.english for place in places}
    for place in places:
        assert {place.within, *place.near} - {None} <= english
        for name in place.spellings:
            assert find_places(f"in {name}.") == [(3, 3 + len(name), place)]
            assert places.named(name) == place


def test_spans_are_in_order_and_name_their_place():
    chance, places = random.Random(1), known_places()
    pieces = [name for place in places for name in place.spellings] + [" ", "の", ", ", "😀", " Temple"] * 200
    for _ in range(100):
        text, reached = "".join(chance.choices(pieces, k=12)), 0
        for start, end, place in find_places(text):
            assert reached <= start < end
            assert places.named(text[start:end]) == place
            reached = end


@pytest.fixture
def own_list(tmp_path):
    yield tmp_path / "places.toml"
    add_places(tmp_path / "none.toml")


def test_a_user_adds_places(own_list):
    own_list.write_text('[landmark]\nSankeien = { ja = "三溪園", within = "Yokohama" }', encoding="utf-8")
    add_places(own_list)
    [(_, _, garden)] = find_places("三溪園の池")
    assert [each.english for each in known_places().around(garden)] == ["Yokohama", "Japan"]


@pytest.mark.parametrize(
    "text", ["[city", "city = 3", "[town]\nA = {}", "[city]\nA = { ja = 1 }", '[city]\nA = { also = [""] }']
)
def test_a_faulty_list_is_refused_by_name(own_list, text):
    own_list.write_text(text, encoding="utf-8")
    with pytest.raises(ArenaError, match=r"places\.toml cannot be read"):
        add_places(own_list)
