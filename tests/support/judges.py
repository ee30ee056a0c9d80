"""A scripted judge that prefers cranes and disbelieves in towers."""

import json
import re

from tests.support.captions import prompt_of
from tests.support.chat_server import Says


def says_json(**reply):
    return Says(json.dumps(reply))


def crane_lover(request):
    prompt = prompt_of(request)
    blocks = dict(re.findall(r"<(\w+) \w{12}>\n(.*?)\n</\1 ", prompt, re.DOTALL))
    if "first_answer" in blocks:
        return says_json(
            reason="It is a crane.", winner="first" if "crane" in blocks["first_answer"] else "second"
        )
    if "assistant_2" in blocks:
        return Says("9 4\nThe second is vague.")
    if "passage" in blocks:
        return Says("Yes.")
    if '"spans"' in prompt:
        return says_json(spans=[{"quote": "tower", "type": "invention", "correction": "crane"}])
    return says_json(reason="<b>Fair</b>.", score=8 if "crane" in blocks["answer"] else 2)
