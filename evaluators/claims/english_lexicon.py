"""What kinds of thing English words name. The tagger knows only their parts of speech."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def phrase_set(phrases: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in phrases.split(","))


_COLOUR_NAMES = ("red", "blue", "green", "yellow", "black", "white", "orange", "pink", "brown")
COLOURS = {name: (name,) for name in _COLOUR_NAMES} | {
    "purple": ("purple", "violet"),
    "gray": ("gray", "grey"),
}
COLOUR_WORDS = frozenset(word for words in COLOURS.values() for word in words)
OTHER_COLOURS = word_set("silver gold golden tan beige teal turquoise maroon blond blonde")
SHADES = word_set(
    """light dark bright pale deep lime navy sky olive neon royal baby hot mint forest emerald lemon mustard
    cherry pastel jet ruby charcoal electric"""
)

# About the description, the frame or a part of something: nothing to look for in the picture.
PICTURES = word_set("image picture photo photograph illustration scene frame view shot composition")
_META_NOUNS = PICTURES | word_set(
    """background foreground backdrop description caption detail left right top bottom center centre middle
    side corner edge front back rear end rim tip row column position part area section portion distance type
    kind sort variety series set group pair collection number total mix range color colour shade hue tone
    shape size style pattern design texture appearance look atmosphere mood setting sense feature element
    object item thing arrangement layout focus point contrast presence perspective time day moment purpose
    context analysis summary addition example overall representation order direction left-hand right-hand
    top-left top-right bottom-left bottom-right o'clock medium breakdown overview impression palette subject
    interior exterior inside outside surroundings surrounding viewpoint collage composite closeup snapshot lot
    rest remainder majority handful dozen plenty assortment lineup expanse extent cluster"""
)
# Ideas, events, measures and stand-ins for other nouns. Asked for one, a model says no to a true sentence.
_ABSTRACT_NOUNS = word_set(
    """other one someone somebody something anyone anything everyone everything nothing nobody individual
    viewer way manner process form place spot space line angle length width height depth amount half third
    quarter fifth level piece bit hint touch array bunch midst air mid-air midair midground close-up indoors
    outdoors figure structure surface material base body component model breed name brand age season spring
    summer autumn fall winter weather daytime nighttime night evening morning afternoon noon dusk dawn today
    hour minute year week lighting sound breeze wind event task action role need choice value state charge
    speed energy life peace beauty appeal comfort aesthetic flavor taste theme story posture pose stance
    demeanor gaze motion stride build finish accent support access use effect experience interest care ease
    warmth charm glow sheen decor setup leisure attire habitat landscape terrain boundary gap vantage sight
    fact note information conclusion pop swing stretch accident advantage adventure answer question clue
    reason result cause source method mode option idea topic lesson skill talent effort attempt intent goal
    plan progress success victory fun joy love pride thrill drama intrigue grandeur intimacy camaraderie
    harmony calm safety danger risk threat force power memory history culture nature wildlife character
    company contact content control course damage dark darkness daylight journey trip travel transport routine
    work job break bite blow chase check cut grab hit jump kick move maneuver purchase reach ride run serve
    share show stop talk throw catch trick turn walk wish visit play game match sport practice exercise bustle
    hustle rush stuff clutter mess owner friend companion family member inhabitant occupant participant
    manufacturer photographer candidate user landmark ingredient treat offering term word letter language
    scale help world region country neighborhood venue site spread curve tennis soccer golf hockey climate
    temperature future past lifestyle hobby service business party ceremony holiday vacation birthday matter
    issue problem degree layer sequence mixture blend burst splash display hub midday pm am"""
)
_ABSTRACT_ENDING = re.compile(r"\w{3,}(?:ness|ity|tion|sion|ment|[ae]nc[ey]|ism|hood)|\w{5,}ship")
_CONCRETE_ALL_THE_SAME = word_set(
    """station television mansion intersection vegetation decoration reflection inscription monument pavement
    apartment equipment instrument ornament document garment condiment compartment advertisement basement
    appliance ambulance entrance audience harness workstation spaceship battleship"""
)
# These name a thing only after another noun: a bus stop, a fireworks display.
_NEEDING_A_NOUN = word_set("stop lot game match display control site course show party frame")
# Before "of" these only measure what follows.
MEASURES = word_set(
    """pile herd flock crowd stack heap slice string load ton team bundle patch sheet strip chunk bouquet
    school pack swarm fleet couple pair group bunch lot number variety row piece set collection handful
    assortment array series line cluster total"""
)
# After a number these are measures, though a picture can hold a foot, a yard or a meter.
UNITS = word_set(
    """millimeter millimetre centimeter centimetre meter metre kilometer kilometre inch foot yard mile acre
    gram kilogram ounce pound ton tonne liter litre gallon percent mm cm km ft kg lb mph"""
)
MASS_NOUNS = word_set(
    """water grass sand snow ice smoke steam text writing coffee tea milk food bread rice paper foam fur hair
    wood metal liquid sunlight lighting foliage greenery vegetation traffic furniture equipment machinery land
    ink clothing attire scenery signage luggage baggage broccoli meat cheese wine beer juice soup sauce pasta
    lettuce spinach bacon ham dough frosting icing cream butter hay dirt mud gravel rain fog haze debris trash
    garbage waste plastic fruit flooring graffiti jewelry silverware cutlery gear produce mayonnaise ketchup
    mustard sugar salt soap concrete cement seating bedding netting framing artwork"""
)
ANIMATE = word_set(
    """person man woman boy girl child kid baby toddler lady guy gentleman adult teen teenager youth couple
    crowd player rider skier surfer skateboarder snowboarder skater biker cyclist motorcyclist driver pilot
    passenger pedestrian traveler tourist visitor spectator worker officer policeman soldier chef cook baker
    waiter vendor customer student teacher doctor farmer athlete batter catcher pitcher umpire goalkeeper
    runner swimmer dancer musician gamer bride groom male female animal cat kitten dog puppy horse pony cow
    bull calf sheep lamb goat pig elephant giraffe zebra bear lion tiger monkey deer fox rabbit squirrel bird
    duck goose swan gull seagull pigeon owl eagle parrot chicken fish dolphin whale turtle camel llama"""
)
BODY_PARTS = word_set("hand arm leg foot lap head face mouth tooth eye neck chest hip palm finger shoulder")

META_ADJECTIVES = word_set(
    """likely possible probable visible main overall various different other same similar specific certain
    typical distinct prominent notable detailed beautiful stunning picturesque serene vibrant simple
    additional following first second third last next left right top bottom upper lower middle central single
    such more most own present identical uniform close-up due nearby close closer near far further adjacent
    entire whole only extra full ready able available unique nice good great lovely cute adorable delicious
    tasty cozy comfortable pleasant peaceful charming elegant impressive interesting exciting attractive
    appealing inviting perfect ideal popular famous iconic important scenic casual friendly general particular
    personal natural generic separate correct optional alone outside inside faithful curious enjoyable
    refreshing welcoming several numerous multiple much little enough"""
)

# Two words that name one thing, where the tagger takes one of them for something else.
COMPOUNDS = phrase_set(
    """hot dog, teddy bear, polar bear, top hat, remote control, french fry, potted plant, stuffed animal,
    ferris wheel, dining table, dining room, dining chair, living room, waiting room, parking lot,
    parking meter, parking garage, cutting board, frying pan, washing machine, vending machine,
    sewing machine, shopping cart, shopping bag, sleeping bag, swimming pool, bathing suit, rocking chair,
    folding chair, fishing rod, fishing boat, dump truck, sailing boat, sailing ship, steering wheel,
    wedding cake, wedding dress, rolling pin, watering can, ironing board, trash can, garbage can, soda can,
    tin can, high chair, wet suit, side walk, bus stop, stop sign, street sign, traffic sign, road sign,
    traffic light, street light, train track, railroad track, tennis ball, tennis racket, tennis shoe,
    ski pole, ski lift, skate board, skate park, surf board, computer monitor, power line, palm tree,
    fire hydrant, cell phone, mobile phone, smart phone, wine glass, sports ball, sports car, home plate,
    light bulb, light pole, light switch, railroad crossing, level crossing, soft drink, pig tail, pony tail,
    green bean, christmas tree, swing set, tv stand, night stand, train car, flat screen"""
)
# Two words that describe the noun after them.
DESCRIPTIONS = phrase_set(
    "run down, double decker, cross country, close up, fish eye, old fashioned, no parking"
)
# These make the word before them a description: "snow covered", "odd looking".
DESCRIBING = word_set(
    """covered colored coloured shaped filled lined themed drawn capped topped sized looking haired sleeved
    patterned striped tiled powered lit style like flying dressed"""
)
ING_NOUNS = word_set(
    """building ceiling painting drawing railing clothing awning frosting icing topping filling dressing
    writing lettering flooring fencing netting framing siding bedding seating lighting crossing clearing
    opening landing carving marking stocking earring pudding dumpling duckling wedding evening morning setting
    surrounding offering scaffolding"""
)


def is_thing(noun: str, in_compound: bool = False) -> bool:
    """Whether one could point at it. `noun` is singular."""
    if noun in _CONCRETE_ALL_THE_SAME or (in_compound and noun in _NEEDING_A_NOUN):
        return True
    return not (noun in _META_NOUNS or noun in _ABSTRACT_NOUNS or _ABSTRACT_ENDING.fullmatch(noun))
