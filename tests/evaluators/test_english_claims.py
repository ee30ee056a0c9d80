import pytest

from evaluators.claims import english_words
from evaluators.claims.english import GRAMMAR as EN


def of_kind(kind, text):
    return [claim for claim in EN.claims(text) if claim.kind == kind]


def asked(kind, text):
    return [claim.question for claim in of_kind(kind, text)]


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("A boat on light blue water.", "boat, water"),
        ("A lime green bus and a rainbow colored umbrella.", "bus, umbrella"),
        ("A goat leaves the rest of the herd.", "goat, herd"),
        ("A waffle with lots of berries beside a pile of napkins.", "waffle, berry, napkin"),
        ("A run down barn below a snow covered hill.", "barn, hill"),
        ("Water flows over rocks.", "water, rock"),
        ("A boy drinks from a can.", "boy, can"),
        ("Two yachts are sailing.", "yacht"),
        ("A woman queues to board.", "woman"),
        ("A horse drinks water while the dog watches.", "horse, water, dog"),
        ("A boy on a bench reading a book.", "boy, bench, book"),
        ("A tower crane near a bus stop.", "tower crane, bus stop"),
        ("A hot dog, an orange and knives on a dining table.", "hot dog, orange, knife, dining table"),
        ("A desk with a keyboard and monitor.", "desk, keyboard, monitor"),
        ("A Toyota truck and a Frisbee.", "truck, frisbee"),
        ("TWO COWS IN A FIELD", "cow, field"),
        ("A man with no hat holds a dog.", "man, dog"),
        ("The man is not wearing a hat, and he has a cane.", "man, cane"),
        ("An animal, possibly a fox, sits on a wall.", "animal, wall"),
        ("The box may be a gift.", "box"),
        ("A cloud that looks like a whale.", "cloud"),
        ("A girl is waiting for a train on a platform.", "girl, platform"),
        ("A boy jumps to catch a ball.", "boy, ball"),
        ("A dog looks at a person out of frame.", "dog"),
        ('A sign reads "Fresh Fish".', "sign"),
        ("Is there a cat?", ""),
        ("The tower is 324 meters (1,063 feet) tall.", "tower"),
        ("A dog stands a few feet from a fence, 3 miles from a town.", "dog, fence, town"),
        ("Two parking meters stand by a yard.", "parking meter, yard"),
    ],
)
def test_things(text, things):
    assert ", ".join(claim.subject for claim in of_kind("object", text)) == things


@pytest.mark.parametrize(
    ("kind", "text", "questions"),
    [
        ("attribute", "A boat on light blue water.", ["Is the water blue?"]),
        ("attribute", "The tower is not red.", []),
        ("attribute", "The roof of the house is red.", []),
        ("count", "There are 3 cranes.", ["Are there three cranes?"]),
        ("count", "There is one owl.", ["Is there exactly one owl?"]),
        ("count", "Two slices of toast.", ["Are there two slices of toast?"]),
        ("count", "At least three cats, two other dogs, and one man holds a cup.", []),
        ("action", "A cat is swimming.", ["Is the cat swimming?"]),
        ("action", "A man in a coat holds a red cup.", ["Is the man holding a red cup?"]),
        ("action", "A man next to a boy holding a cup.", []),
        ("action", "The cat is not swimming.", []),
        (
            "statement",
            "A cat sleeps. It is night.",
            [f'Does this picture show "{s}"?' for s in ("A cat sleeps", "It is night")],
        ),
        ("denial", "A man with no hat holds a dog.", ["Is there a hat in the picture?"]),
        ("denial", "There are no red cars on the road.", ["Are there any red cars on the road?"]),
        (
            "denial",
            "There is no Mount Fuji, no boat and no bird.",
            [
                "Does the picture show Mount Fuji?",
                "Is there a boat in the picture?",
                "Is there a bird in the picture?",
            ],
        ),
        ("denial", "There are no other people. It is not a tower.", []),
    ],
)
def test_questions(kind, text, questions):
    assert asked(kind, text) == questions


@pytest.mark.parametrize(
    ("text", "kind", "subjects"),
    [
        ("A cat and a dog sit on a sofa.", "action", ["cat", "dog"]),
        ("A cat, a cow and a dog are on the left.", "position", ["cat", "cow", "dog"]),
        ("The cat and the dog are white.", "attribute", ["cat", "dog"]),
        ("A cat and a dog wearing a hat.", "action", ["dog"]),
        ("There is a cat and a dog is on the left.", "position", ["dog"]),
    ],
)
def test_a_predicate_is_said_of_its_whole_subject(text, kind, subjects):
    assert [claim.subject for claim in of_kind(kind, text)] == subjects


def test_some_of_several_things_are_not_taken_for_all_of_them():
    text = "There are several cars. A red car is on the left. Two cars are by a wall."
    assert asked("attribute", text) == ["Is there a red car in the picture?"]
    assert asked("count", text) == asked("position", text) == []
    assert asked("count", "Two cars are here. The cars are red.") == ["Are there two cars?"]


@pytest.mark.parametrize("text", ["A red and white tower.", "A red car is behind a white car."])
def test_a_colour_among_others_has_no_rival(text):
    assert [(c.value, c.open_question) for c in of_kind("attribute", text)] == [("red", ""), ("white", "")]


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("The tower is on the left.", [("tower", "left")]),
        ("On the left is a crane, and on the right is a tower.", [("crane", "left"), ("tower", "right")]),
        ("A tower is on the left and a crane is on the right.", [("tower", "left"), ("crane", "right")]),
        ("It is dusk, with Big Ben lit in yellow on the left.", [("Big Ben", "left")]),
        ("A mug of tea sits near the right edge of the image.", [("mug", "right")]),
        ("Big Ben. It is on the right side of the picture.", [("Big Ben", "right")]),
        ("There is a boat. It is red. It is on the left.", [("boat", "left")]),
        ("The tower is to the left of the crane.", [("tower", "to the left of the crane")]),
        ("The cat is on the left side of the sofa.", [("cat", "on the left side of the sofa")]),
        ("A cat sleeps under a table.", [("cat", "under a table")]),
        ("There are trees on the left and right.", []),
        ("A man is here, with another man on the left.", []),
        ("The tower is not on the left.", []),
    ],
)
def test_positions(text, positions):
    assert [(claim.subject, claim.value) for claim in of_kind("position", text)] == positions


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("This is the Eiffel Tower in Paris.", [("Eiffel Tower", ""), ("Paris", "")]),
        ("London at night.", [("London", "")]),
        ("This is Ponte Velha in Silves.", [("Ponte Velha", ""), ("Silves", "")]),
        ("This is Harwick Castle.", [("Harwick Castle", "")]),
        ("This is Jane Smith in Paris.", [("Jane Smith", "person"), ("Paris", "")]),
        ("This is Akiro Tanemura.", [("Akiro Tanemura", "person")]),
        ("A Toyota truck and a London bus in December.", []),
        ("It looks like the Eiffel Tower.", []),
    ],
)
def test_names_are_never_things_as_well(text, names):
    assert [(claim.subject, claim.value) for claim in of_kind("name", text)] == names
    assert {claim.subject for claim in of_kind("object", text)} <= {"truck", "bus"}


def test_what_a_thing_is_not_is_no_claim():
    assert EN.claims("It is not Tokyo Tower.") == []


@pytest.mark.parametrize(
    ("text", "writings"),
    [
        ('A sign on the wall reads "No Entry."', [("sign", "No Entry")]),
        ("The clock reads 9:41.", [("clock", "9:41")]),
        ("A jar labelled Plum Jam sits here.", [("jar", "Plum Jam")]),
        ("A sign that says stop.", [("sign", "stop")]),
        ("The words 'Exit' and 'Sortie' are above a door.", [("", "Exit"), ("", "Sortie")]),
        ("“Hotel” is written on the wall.", [("", "Hotel")]),
        ("The leaflet says to wash the bottle.", []),
        ('A girl is reading "Momo".', []),
        ('The sign does not say "Stop".', []),
    ],
)
def test_writing(text, writings):
    found = of_kind("writing", text)
    assert [(claim.subject, claim.value) for claim in found] == writings
    assert all(text[slice(*claim.focus[0])] == claim.value for claim in found)


@pytest.mark.parametrize("loop", ["A red cat sits on a mat. ", "a cat and a dog, ", "cat "])
def test_a_looping_caption_is_read_in_short_pieces(loop):
    text = loop * (20_000 // len(loop))
    pieces = list(english_words.sentences(text))
    assert "".join(text[start:end] for start, end in pieces) == text
    assert max(end - start for start, end in pieces) <= 502
    assert of_kind("object", text)[-1].span[1] > len(text) - 30
