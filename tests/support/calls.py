"""Steps that the page takes over HTTP."""

import io
import time

from PIL import Image


def png(colour="navy"):
    Image.new("RGB", (30, 20), colour).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def upload(client, colour="navy"):
    return client.http.post("upload/1", content=png(colour)).json()["result"]["picture"]["id"]


def ask(client, **changes):
    """The comparison's id, once it is stored."""
    usual = {"prompt": "What?", "picture_id": None, "mode": "blind", "models": None, "detail": "low"}
    started = client.call("ask", **{**usual, "max_tokens": 20, "temperature": 0, "seed": 0, **changes})
    while not client.call("watch", comparison_id=started["comparison_id"])["ended"]:
        time.sleep(0.02)
    return started["comparison_id"]
