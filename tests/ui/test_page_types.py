"""The page is checked against the generated types, so they must say what the server really sends."""

import re

from arena.workflows.demo import load_recording
from scripts.bench.page_client import PageClient
from scripts.page_types import declarations
from tests.support.demos import served_demo


def declared_records(text):
    bodies = re.findall(r"^export interface (\w+) \{\n(.*?)^\}", text, re.MULTILINE | re.DOTALL)
    return {name: dict(re.findall(r"^  (\w+): (.*);$", body, re.MULTILINE)) for name, body in bodies}


def records_in(sent, declared, records):
    """The name of each record that was sent. Fails where no declared one has exactly its fields."""
    if isinstance(sent, list):
        for each in sent:
            yield from records_in(each, declared, records)
    elif isinstance(sent, dict) and "Record<" in declared:
        yield from records_in(list(sent.values()), declared.partition("Record<")[2], records)
    elif isinstance(sent, dict):
        names = [name for name in re.findall(r"\w+", declared) if set(records.get(name, ())) == set(sent)]
        assert names, f"{declared} was declared, but the fields are {sorted(sent)}"
        yield names[0]
        for field, value in sent.items():
            yield from records_in(value, records[names[0]][field], records)


def test_actions_send_exactly_the_declared_fields(home, monkeypatch):
    records, met = declared_records(declarations()), set()
    with served_demo(home, monkeypatch, showcase=True) as (_, url), PageClient(url) as visitor:
        visitor.sign_in()
        tour = load_recording(home).tour
        calls = {
            "defaults": {},
            "gallery": {},
            "history": {"filter": {}},
            "check_result": {"id": tour.check_id},
            "open_audit": {"id": tour.audit_id, "page": 1},
            "open_run": {"run_id": tour.candidate_id, "judge": None},
            "run_diff": {"baseline": tour.baseline_id, "candidate": tour.candidate_id, "judge": None},
            "open_desk": {"queue_id": tour.queue_id},
        }
        for action, arguments in calls.items():
            declared = records["Actions"][action].partition("result: ")[2]
            met.update(records_in(visitor.call(action, **arguments), declared, records))
    # One of each way to be encoded: in parts, from a file's path, by pydantic, and with a derived field.
    assert {"Message", "Picture", "SceneFile", "AuditResult"} <= met
