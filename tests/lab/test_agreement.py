import json

import arena as api
from tests.support.commands import command


def test_the_call_and_the_command_give_one_agreement(tmp_path):
    head = "id,model_a,model_b,winner,voter\n"
    people, judge = tmp_path / "people.csv", tmp_path / "judge.csv"
    people.write_text(head + "1,x,y,model_a,p\n1,x,y,model_a,q\n2,x,y,model_b,p\n2,x,y,tie,q\n")
    judge.write_text(head + "1,x,y,model_a,\n2,x,y,model_b,\n")
    with api.open() as lab:
        lab.import_votes(people, collection="votes")
        lab.import_votes(judge, collection="votes", judge="<b>judge</b>")
        found = lab.agreement()
        assert lab.agreement(collection="other").votes.votes == 0
    assert (found.votes.agreement.value, found.judges[0].match.value) == (1 / 2, 3 / 4)
    printed = json.loads(command("agreement", "--json").stdout)
    assert set(printed) == {"votes", "spans", "judges", "rivalries", "conduct", "left_out"}
    assert (printed["judges"][0]["match"], printed["judges"][0]["match_interval"]) == (3 / 4, None)
    assert "disputes" not in printed["spans"]
    assert "match 75.0% (too few for an interval)" in command("agreement").stdout
    assert "&lt;b&gt;judge" in found._repr_html_()
