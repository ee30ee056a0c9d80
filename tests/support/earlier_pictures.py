"""Red squares as releases stored them under Pillow 13.0, whose PNGs later versions compress differently."""

import base64
import hashlib

from arena.io.pictures import Normalised
from arena.records.answers import Picture

_BY_SIDE = {
    8: "iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAE0lEQVR4XmP8z4AdMOEQZxicEgDNQQEPimwn6AAAAABJRU5E"
    "rkJggg==",
    40: "iVBORw0KGgoAAAANSUhEUgAAACgAAAAoCAIAAAADnC86AAAASklEQVR4Xu3UsQ0AIAhFQXT/nbW3/1B4DCDJ5ck6NTN7Zm2V"
    "xW3yqFHHBMQVo30fRo06JiCuGK1/LC5xxQTEFaN1ucQlrpjAf3Fd3HwBTxsqc6kAAAAASUVORK5CYII=",
}


def keep_red_square(store, side):
    data = base64.b64decode(_BY_SIDE[side])
    picture = Picture(hashlib.sha256(data).hexdigest(), side, side, "png")
    return store.pictures.add(Normalised(picture, data), owner=None)
