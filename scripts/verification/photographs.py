"""What nine photographs show and do not show. These labels are model-labelled: no person has checked them.

Commas separate things, and slashes the names of one thing. A thing's colours follow a colon. Whatever is
doubtful, such as people behind the bakery's counter, is in neither list.
"""

from scripts.verification.truth import Thing

_OUTDOORS = "dog, cat, horse, bird, airplane/plane, balloon, firework, moon, sun, rainbow, snow, beach"
_ELSEWHERE = "eiffel tower, paris, new york, london, dubai, shanghai, hong kong, singapore, chicago, seoul"
_INDOORS = "dog, bird, laptop/computer, phone, flower, bottle, clock, car, tree"
_PEOPLE = "person/people/man/woman/pedestrian/worker"

_PRESENT_AND_ABSENT = {
    "yokohama_minato_mirai.jpg": (
        "city/cityscape/skyline, building, skyscraper, tower, sky, cloud, water/bay/harbor/sea, light, "
        "ferris wheel, boat/ship, hotel, warehouse, pier/dock, waterfront, reflection, yokohama, japan",
        f"{_OUTDOORS}, {_ELSEWHERE}, tokyo tower, mountain/mount fuji, star, castle, church, sailboat",
    ),
    "tokyo_tower_cranes.jpg": (
        "tower: red white pink orange gray blue, sky: blue green pink orange, cloud, building, tree, sign, "
        "crane, antenna/spire, deck/platform, lamp/streetlight/street light, traffic light/traffic signal, "
        "logo, city, tokyo, japan",
        f"{_OUTDOORS}, {_ELSEWHERE}, {_PEOPLE}, mountain, water/river/lake, boat, bridge, ferris wheel",
    ),
    "tokyo_tower_cranes_detail.jpg": (
        "tower: red pink orange, sky: blue green pink orange, cloud, building, tree, sign: red white orange, "
        "crane, lamp/streetlight/street light, pole, lattice, logo, city, tokyo, japan",
        f"{_OUTDOORS}, {_ELSEWHERE}, {_PEOPLE}, mountain, water/river/lake, boat, bridge, ferris wheel, car, "
        "roller coaster",
    ),
    "tokyo_tower_skyline.jpg": (
        "city/cityscape/skyline, tower: orange red white yellow, building, skyscraper, cloud, "
        "sky: blue green gray white, water/bay/sea, road/street/highway, light, horizon, tokyo, japan",
        f"{_OUTDOORS}, {_ELSEWHERE}, {_PEOPLE}, star, castle, field",
    ),
    "tower_cranes_dusk.jpg": (
        "crane, building, sky: blue gray, cloud, light/lamp, hill/mountain, construction site, boom/jib, "
        "silhouette, cable/wire",
        f"{_OUTDOORS}, {_PEOPLE}, tokyo tower, water/river/sea, boat/ship, truck, car, bridge, star, road",
    ),
    "coffee.jpg": (
        "cup/mug: red brown white orange, saucer/plate: red brown orange, spoon: silver gray, "
        "table: brown orange red, coffee/espresso, liquid, handle, wood, rim",
        f"{_INDOORS}, {_PEOPLE}, cat, fork, knife, hand, napkin, cookie/biscuit, cake, bean, tea, book, "
        "latte art, straw, steam, text/logo, tablecloth",
    ),
    "cat.jpg": (
        "cat/kitten/tabby, eye: green yellow, nose: pink red brown orange, whisker: white, "
        "fur/coat, face/head, ear, stripe, pupil: black",
        f"{_INDOORS}, {_PEOPLE}, toy, collar, tail, paw, bowl, hand, tongue, teeth, grass, text",
    ),
    "pen.jpg": (
        "pen/ballpoint: blue black, paper/page/sheet: white gray, line: blue gray purple, tip/nib, clip, "
        "button, grip: black blue gray, barrel: blue black",
        f"{_INDOORS}, {_PEOPLE}, cat, pencil, eraser, hand, handwriting/text, ruler, cup, spiral, marker",
    ),
    "bakery.jpg": (
        "pastry, croissant, bread, bakery/shop, counter, sign/card/label/tag: white pink, tray/plate, "
        "basket, glass, lamp/light, cloth, block/board, text",
        f"{_INDOORS}, cat, pizza, cake, cupcake, cookie, sandwich, fruit, cup, knife, fork, pie, bagel",
    ),
}


def _things(listed: str, *, present: bool) -> list[Thing]:
    entries = (entry.partition(": ") for entry in listed.split(", "))
    return [
        Thing(tuple(names.split("/")), present, frozenset(colours.split()) or None)
        for names, _, colours in entries
    ]


LABELS = {
    name: _things(present, present=True) + _things(absent, present=False)
    for name, (present, absent) in _PRESENT_AND_ABSENT.items()
}
