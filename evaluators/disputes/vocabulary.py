"""Which English words rule each other out, and which name the same thing. Japanese is put into English."""

from evaluators.claims.english_lexicon import ANIMATE, word_set


def _groups(text: str) -> list[frozenset[str]]:
    """Between bars. An underscore stands for a space."""
    return [frozenset(word.replace("_", " ") for word in each.split()) for each in text.split("|")]


COLOURS = _groups(
    """red maroon crimson burgundy | blue navy teal turquoise | green teal turquoise olive | black dark
    | yellow gold golden blond blonde | white cream beige ivory | orange ginger gold golden | pink magenta
    | brown tan beige bronze golden dark | purple violet magenta lavender | gray grey silver dark"""
)
_PLAIN = "black white gray grey brown plain monochrome monochromatic colorless dull"
_COLOURFUL = "colorful colourful multicolored multi-colored multicoloured rainbow rainbow-colored vibrant"
_STILL = "parked stopped stopping idle idling stationary docked docking anchored moored waiting sitting"
_MOVING = "driving moving speeding traveling travelling riding racing sailing running passing flying cruising"

# Each is one question about a thing, with the answers to it. Words of one group give the same answer.
QUALITIES = [
    COLOURS,
    _groups(f"{_PLAIN} | {_COLOURFUL}"),
    *map(
        _groups,
        (
            """wooden wood bamboo wicker | metal metallic steel iron aluminum chrome stainless | plastic
            | stone rock rocky marble granite | cement concrete paved asphalt | brick | glass | leather
            | paper cardboard | ceramic porcelain tile tiled | fabric cloth cotton wool denim | rubber""",
            """grassy grass lush wooded forested leafy | sandy sand barren desert dirt dry | snowy snow icy
            | rocky barren gravel dirt | paved asphalt concrete | muddy dirt""",
            """large big huge giant enormous massive larger bigger tall oversized
            | small little tiny smaller miniature mini""",
            "tall high long taller | short low shorter",
            "wide broad thick fat | narrow thin slim skinny",
            "young little baby teenage younger | old elderly older adult senior",
            """old vintage antique ancient rusty older classic historic old-fashioned worn
            | new modern futuristic renovated contemporary""",
            "broken damaged shattered ruined | intact functional whole",
            "round circular oval | square rectangular | triangular",
            "straight flat | curved curvy winding bent | steep hilly",
            "striped | spotted dotted polka | plaid checkered checked | floral | plain solid",
            "open opened | closed shut enclosed",
            "empty deserted vacant quiet bare | full crowded busy filled packed",
            "clean tidy neat organized | dirty messy cluttered filthy muddy",
            "wet rainy | dry",
            "bright light well-lit sunny | dark dim dimly",
            "sunny clear cloudless | cloudy overcast rainy foggy stormy | snowy overcast cloudy",
            "day daytime daylight morning afternoon noon | night nighttime evening",
            "summer | winter | autumn | spring",
            "indoor indoors | outdoor outdoors",
            "urban city | rural country countryside",
            "hot warm | cold frozen",
            "calm smooth still | rough choppy stormy",
            "happy smiling laughing cheerful | sad crying frowning | angry frowning",
            "male | female",
            "raw fresh uncooked | cooked grilled fried baked roasted | rotten burnt wilted",
            "sliced cut chopped half-eaten | whole",
            "ripe | unripe",
            "real live | fake stuffed toy artificial",
            "formal | casual",
            "asleep sleeping | awake",
            "left | right | middle center centre",
            "top upper | bottom lower | middle center centre",
            "middle center centre | edge corner end",
            "front foreground | back rear background",
        ),
    ),
]
DOINGS = [
    *map(
        _groups,
        (
            """sitting seated perched perching riding | standing perched perching
            | lying laying sleeping napping lounging | walking strolling | running jogging sprinting
            | jumping leaping | swimming | flying soaring | kneeling crouching squatting""",
            f"{_STILL} standing | {_MOVING}",
            """holding carrying grabbing catching gripping using | throwing tossing
            | dropping releasing putting_down putting_away""",
            "eating biting chewing grazing | drinking sipping | sleeping napping",
            "pulling towing dragging | pushing",
            "entering boarding arriving | leaving exiting departing",
            "opening | closing",
            "landing | taking_off flying",
            "smiling laughing | crying frowning",
        ),
    )
]
SAME_DOINGS = [
    _groups(
        """walking strolling moving crossing wandering | eating feeding grazing munching | cutting slicing
        | hanging mounted attached fixed | floating sailing drifting | cooking preparing baking
        | hitting swinging striking | riding driving pedaling | towering rising | lit illuminated glowing
        | holding clutching grasping | reading studying | running racing dashing chasing | topped decorated
        | saying reading spelling stating displaying"""
    )
]
_BESIDE = "next_to beside alongside adjacent_to"
_NEAR = "near by close_to"  # which leaves the direction open
_ON, _IN = "on atop upon on_top_of onto", "in inside within into inside_of"
_ABOVE, _BELOW = "above over", "under below beneath underneath"
OPPOSITE_PLACES = [
    *map(
        _groups,
        (
            f"{_ON} {_ABOVE} | {_BELOW}",
            "in_front_of ahead_of | behind",
            "left | right",
            f"{_IN} | outside outside_of out out_of",
            f"{_BESIDE} {_NEAR} | far_from away_from",
            "toward towards | away_from away",
            "up | down",
            "on onto | off",
            "with wearing | without",
        ),
    )
]
# In other words these may be of different moments or things, so they conflict only in like sentences.
PLACES = [
    *OPPOSITE_PLACES,
    _groups(f"{_ON} {_IN} | {_BESIDE} {_NEAR} against"),
    _groups(f"{_ON} {_ABOVE} | {_BESIDE} | in_front_of ahead_of | behind | {_BELOW}"),
    _groups(f"{_IN} | on_top_of atop {_ABOVE} | in_front_of | behind | {_BELOW}"),
]
# Verbs that say too little, or leave too much open, to rule out a verb that is not listed against them
GO_WITH_ANY = word_set(
    """located placed positioned situated set seen shown resting relaxing posing looking watching staring
    gazing facing wearing dressed playing enjoying waiting having being making doing getting going using
    smiling talking working appearing featuring surrounded covered filled lined displayed arranged scattered
    gathered sitting seated standing lying laying"""
)

SYNONYMS = _groups(
    """sofa couch loveseat | tv television | bicycle bike | motorcycle motorbike bike | car automobile
    | airplane plane aeroplane aircraft jet jetliner airliner | boat ship vessel | cup mug | rug carpet mat
    | phone cellphone smartphone telephone | road street roadway avenue highway lane | sea ocean | hat cap
    | sidewalk pavement walkway footpath path trail | beach shore coast seashore shoreline sand
    | field meadow pasture lawn grass grassland yard park plain savanna | forest woods wood woodland jungle
    | desk table | counter countertop | refrigerator fridge | stove oven range | shop store
    | rock stone boulder | donut doughnut
    | man guy gentleman male | woman lady female | child kid youngster youth | baby infant toddler
    | jacket coat | pants trousers | suitcase luggage baggage | handbag purse | racket racquet
    | plate dish platter | frisbee disc disk | hill mountain hillside slope | city town cityscape skyline
    | fence railing rail barrier | lamp light | pillow cushion | blanket comforter quilt | hotdog hot_dog
    | cabinet cupboard | shelf bookshelf bookcase | monitor screen display | remote controller control
    | bathroom restroom | sign signboard billboard | harbor harbour port bay | trash garbage rubbish waste
    | pole post | crowd audience spectator | enclosure pen | picture painting artwork | slice piece
    | bathtub tub bath | runway tarmac airstrip"""
)
_ANIMALS = """cat kitten dog puppy horse pony cow bull calf cattle sheep lamb goat pig elephant giraffe zebra
    bear lion tiger monkey deer fox rabbit squirrel bird duck goose swan gull seagull pigeon owl eagle parrot
    chicken fish dolphin whale turtle camel llama"""
_PEOPLE = ANIMATE - word_set(_ANIMALS) - {"animal"}
# Those that say nothing of age or sex, and so may be said of a man, a woman or a child
ROLES = _PEOPLE - word_set(
    "man woman boy girl child kid baby toddler lady guy gentleman adult teen teenager youth male female"
)
# A general word, and what it may be said of. These may be general words in turn.
KINDS_OF = {
    general: _groups(specific)[0]
    for general, specific in {
        "person": " ".join(_PEOPLE),
        "adult": "man woman",
        "child": "boy girl baby teenager teen",
        "man": "boy groom policeman businessman",
        "woman": "girl bride",
        "player": "batter catcher pitcher goalkeeper athlete",
        "athlete": "player skier surfer skateboarder snowboarder runner swimmer cyclist",
        "rider": "cyclist biker motorcyclist skateboarder jockey",
        "animal": _ANIMALS,
        "pet": "cat dog rabbit parrot",
        "cat": "kitten tabby kitty feline",
        "dog": "puppy retriever labrador poodle terrier bulldog beagle husky corgi shiba shepherd pug canine",
        "horse": "pony foal",
        "cow": "bull calf cattle ox",
        "sheep": "lamb ram",
        "bird": "duck goose swan gull seagull pigeon owl eagle parrot chicken crow sparrow penguin heron",
        "vehicle": "car truck bus motorcycle bicycle train boat airplane scooter",
        "car": "sedan suv taxi hatchback van convertible",
        "truck": "pickup lorry trailer",
        "train": "locomotive tram trolley",
        "boat": "yacht ferry sailboat canoe kayak",
        "motorcycle": "scooter moped",
        "food": "fruit vegetable meat dessert bread sandwich pizza hotdog salad soup pasta rice sushi cheese",
        "meal": "food breakfast lunch dinner",
        "fruit": "apple banana orange grape strawberry lemon peach pear pineapple watermelon berry melon",
        "vegetable": "broccoli carrot tomato potato lettuce onion pepper cucumber spinach",
        "meat": "beef pork chicken ham bacon sausage steak pepperoni",
        "dessert": "cake pastry cookie pie ice_cream",
        "pastry": "donut croissant muffin",
        "sandwich": "burger hamburger",
        "drink": "beverage coffee tea wine beer juice soda water milk",
        "furniture": "seat table bed shelf cabinet dresser",
        "seat": "chair sofa bench stool",
        "chair": "armchair stool",
        "building": "house tower skyscraper church temple shrine castle barn station shop hotel cathedral",
        "house": "home cabin cottage",
        "room": "kitchen bedroom bathroom office living_room",
        "plant": "tree flower bush shrub grass",
        "tree": "palm pine oak maple",
        "flower": "rose tulip sunflower daisy lily blossom",
        "water": "sea lake river pond pool wave harbor canal stream",
        "ground": "field floor dirt road sidewalk beach snow",
        "device": "computer phone remote camera tv",
        "computer": "laptop pc desktop monitor",
        "clothing": "shirt jacket dress pants shorts suit sweater skirt uniform",
        "outfit": "clothing",
        "shirt": "t-shirt blouse jersey polo",
        "pants": "jeans",
        "shoe": "sneaker boot sandal",
        "hat": "fedora beanie",
        "glass": "sunglasses eyeglasses",
        "bag": "backpack handbag suitcase",
        "container": "bottle box jar can bowl cup basket bin vase",
        "dish": "bowl food",
        "utensil": "fork knife spoon",
        "toy": "doll teddy_bear ball",
        "board": "skateboard surfboard snowboard",
    }.items()
}
