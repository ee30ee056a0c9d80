"""Tags that name no thing. Asked whether there is a "solo" in a picture, a model says no."""

import re


def _tags(tags: str) -> frozenset[str]:
    return frozenset(" ".join(tag.split()) for tag in tags.split(","))


# About the file, its quality or its source: no claim at all.
NOT_VISUAL = _tags(
    """masterpiece, best quality, high quality, normal quality, low quality, worst quality, amazing quality,
    highres, absurdres, incredibly absurdres, lowres, hires, 4k, 8k, uhd, sfw, nsfw, tagme, jpeg artifacts,
    official art, very aesthetic, ultra detailed, ultra-detailed, raw photo, trending on artstation,
    傑作, 最高傑作, 高品質, 最高品質, 低品質, 高画質, 最高画質, 高解像度"""
)
# The same, but prose may have them too, so they do not show that a text is a list of tags.
_UNSEEN = re.compile(
    r"original|general|sensitive|questionable|explicit|safe|newest|recent|mid|early|oldest|scan|game cg|hdr?"
    r"|(?:score|source|rating|year|by|art by|style of|trending on|shot on) .+|(?:bad|md5) .+"
    r"|(?:.+ )?(?:quality|resolution|detailed|details|aesthetic|commentary|request|translated|translation"
    r"|commission|winning|engine|render|artstation|wallpaper)"
    r"|.*[:@\\(（].*"  # a namespace, an emoticon, or a name with its series
    r"|オリジナル|創作|版権|落書き|らくがき|高精細|.*users入り"
)
# How it looks, or how someone does. These are asked about as they are, and are never cut.
MANNER = re.compile(
    r"solo|duo|trio|scenery|landscape|cityscape|still life|monochrome|gr[ea]yscale|sepia|silhouette|bokeh"
    r"|anime|manga|comic|chibi|cartoon|watercolor|lineart|cg|fantasy|cyberpunk|steampunk|vintage|macro|studio"
    r"|profile|closeup|selfie|headshot|depth of field|film grain|lens flare|chromatic aberration|blur|others?"
    r"|blush|grin|smirk|frown|pout|wink|makeup|cleavage|collarbone|sunset|sunrise|twilight|summer|winter"
    r"|(?:looking|facing|from|out of) .+"
    r"|(?:.+ )?(?:smile|style|art|artwork|shot|focus|body|view|angle|background|lighting|portrait|photography"
    r"|painting|sketch|media|lens|hour|colou?rs?|contrast|pose|expression|theme|up|mouth)"
    r"|ソロ|屋[内外]|室[内外]|[朝昼夜春夏秋冬]|夕[方暮]れ?|晴れ|曇り|笑顔|微笑み|無表情|赤面|[全半]身|[上下]半身"
    r"|正面|横顔|後ろ姿|カメラ目線|モノクロ|白黒|アニメ|漫画|水彩画?|線画|.*(?:背景|風景|[風調])"
)


def is_visual(tag: str) -> bool:
    return tag.lower() not in NOT_VISUAL and not _UNSEEN.fullmatch(tag.lower())
