"""A night's summary at loopback servers that refuse what Discord, Matrix hookshot and Slack refuse."""

import json
import re

import pytest
from forge import forge_fixture  # noqa: F401
from served import conform, daemon_fixture, webhook_fixture  # noqa: F401

CLAUSE = "PIPELINE-1/6.2/first-match-wins"


def discord(body):
    message = json.loads(body)
    return 0 < len(message.get("content", "").encode("utf-16-le")) <= 4000 and message["allowed_mentions"] == {
        "parse": []
    }


def hookshot(body):
    return len(body) <= 100_000 and "@room" not in json.loads(body)["text"]


def slack(body):
    text = json.loads(body)["text"]
    return len(text) <= 40_000 and not re.search(r"^#|\*\*|<|\]\(", text, re.MULTILINE)


@pytest.mark.parametrize("accepts", [discord, hookshot, slack])
def test_a_bad_night_fits_each_chat(daemon, webhook, accepts):
    """Its baseline says that thousands of rows passed, which are now gone."""
    webhook.accepts = accepts
    daemon.watch([{"name": "lock", "selectors": [CLAUSE], "bridge": "on"}], webhook=webhook.url)
    rows = [{"id": f"{CLAUSE}/{n}", "verdict": "pass", "summary": "<!channel> @room **ä** " * 9} for n in range(3000)]
    (daemon.state / "baselines").mkdir(parents=True)
    (daemon.state / "baselines/lock.json").write_text(json.dumps({"format": 1, "clauses": rows}))
    done = conform("nightly", "--targets", daemon.targets, "--state", daemon.state)
    assert (done.returncode, list(daemon.state.glob("outbox/*"))) == (1, []), done.stderr
    [post] = webhook.posts
    assert "3000 rows got worse" in post["content"] and post["targets"][0]["cut"]["worse"] == 3000
