"""Fallback, conversing, common-query, media and stoppable skills under --subject, and what binds any author."""

import pytest
from served import run
from test_subject import package

SOUND = """
from ovos_bus_client.message import Message
from ovos_bus_client.session import SessionManager
from ovos_utils.ocp import MediaType
from ovos_workshop.decorators import common_query, fallback_handler, intent_handler
from ovos_workshop.decorators.ocp import ocp_search
from ovos_workshop.skills.common_play import OVOSCommonPlaybackSkill
from ovos_workshop.skills.converse import ConversationalSkill
from ovos_workshop.skills.fallback import FallbackSkill

class Guest(FallbackSkill, ConversationalSkill, OVOSCommonPlaybackSkill):
    def initialize(self):
        self.brewing, self.rung = set(), set()
        self.schedule_repeating_event(self.ring, None, 3600, name="bell")
        self.schedule_event(self.wake, 3600, name="wake")

    def wake(self, message):
        pass

    def ring(self, message):
        if message.context["scheduler"]["due"] not in self.rung:
            self.speak("ding")
        self.rung.add(message.context["scheduler"]["due"])

    @intent_handler("brew.intent")
    def brew(self, message):
        self.brewing.add(SessionManager.get(message).session_id)
        self.speak(message.data.get("drink", "tea"))

    @intent_handler("pour.intent", requires_context=["hot"], excludes_context=[{"key": "hot", "scope": "shared"}])
    def pour(self, message):
        pass

    def can_answer(self, message):
        return True

    @fallback_handler(priority=50)
    def shrug(self, message):
        self.speak_dialog("shrug")
        return True

    def can_converse(self, message):
        return SessionManager.get(message).session_id in self.brewing

    def converse(self, message):
        self.speak("still brewing")

    def can_stop(self, message):
        return SessionManager.get(message).session_id in self.brewing  # stop

    def stop_session(self, session):
        self.brewing.discard(session.session_id)

    @common_query()
    def answer(self, phrase, lang):
        return "a sweet", 0.9

    @ocp_search()
    def search(self, phrase, media_type):
        return [{"uri": "file:///jazz.mp3", "title": "jazz", "match_confidence": 80}]
"""

FILES = {
    "guest/locale/en-US/brew.intent": "(brew|make) some {drink} now",
    "guest/locale/en-US/pour.intent": "pour it out",
    "guest/locale/en-US/shrug.dialog": "No idea.",
}

IN_SESSION = "return SessionManager.get(message).session_id in self.brewing"

# Each is a row, what it must say, and the edit of the sound skill that brings that about.
WRONG_VALUES = [
    ("CONVERSE-1/4.2/decline-does-no-work", "speaks", IN_SESSION + "\n", f"self.speak('hm'); {IN_SESSION}\n"),
    ("STOP-1/4.2/idle-skill-does-not-claim", "returns True", IN_SESSION + "  # stop", "return True"),
    ("SKILL/4/replies-are-heard", "name of shrugs.dialog", '"shrug")', '"shrugs")'),
    ("COMMON-QUERY-1/7.1/response-fields", "from 0 to 1", "0.9", "90"),
    ("COMMON-QUERY-1/11/skill-does-not-speak", "speaks", 'return "a sweet"', 'self.speak("hm"); return "a sweet"'),
    ("SKILL/4/results-can-be-played", "nothing to play", '"uri"', '"url"'),
    (
        "OCP-1/4.1/skills-write-no-state",
        "player.state",
        "return [{",
        'self.bus.emit(Message("ovos.common_play.player.state", {"state": 1})); return [{',
    ),
    (
        "OCP-1/4.3.1/skill-only-listens",
        "guest-skill.next",
        "return [{",
        'self.bus.emit(Message(f"ovos.common_play.{self.skill_id}.next")); return [{',
    ),
    ("CONTEXT-1/6.1/key-not-in-both-lists", '"hot"', '"shared"', '"private"'),
    ("SCHEDULER-1/5.1/owner-deduplicates", '"bell"', "not in self.rung", "is not None"),
    (
        "SCHEDULER-1/9/owner-keeps-ids",
        'cancels the schedule "wake"',
        "self.schedule_event(",
        'self.cancel_scheduled_event("wake"); self.schedule_event(',
    ),
    (
        "CONVERSE-1/3.3/mutations-keep-the-invariants",
        "twice",
        "self.speak(message.data",
        'message.context["session"]["converse_handlers"] *= 2; self.bus.emit(Message("a", {}, message.context));'
        " self.speak(message.data",
    ),
]

RAISING_HANDLERS = [
    ("SKILL/4/fallback-finishes", "ZeroDivisionError", 'self.speak_dialog("shrug")', "1 / 0"),
    ("SKILL/4/converse-finishes", "IndexError", 'self.speak("still brewing")', "[][0]"),
    ("SKILL/4/stop-finishes", "KeyError", "self.brewing.discard(session.session_id)", "{}[0]"),
    ("SKILL/4/answer-finishes", "ValueError", 'return "a sweet"', 'return int("x")'),
    ("SKILL/4/search-finishes", "NameError", '"title": "jazz"', '"title": jazz'),
    ("INTENT-3/7.1/handlers-cope", "KeyError", '.get("drink", "tea")', '["drink"]'),
]

BAD_PONGS = [
    (
        "FALLBACK-1/6.1/skill-answers",
        "longer than core waits",
        "return True\n\n    @f",
        "__import__('time').sleep(0.7); return True\n\n    @f",
    ),
    ("CONVERSE-1/4.2/pong-is-a-reply", "can_converse returns None", IN_SESSION + "\n", "pass\n"),
    ("STOP-1/4.2/pong-is-a-reply", "can_stop is not implemented", "def can_stop", "def may_stop"),
]

FORM, GROUPS, COLON = (
    "INTENT-1/2/templates-are-normalised",
    "INTENT-1/3.2/groups-have-two-branches",
    "CONVERSE-1/2.1/ids-have-no-colon",
)
ROWS = [fault[0] for fault in WRONG_VALUES + RAISING_HANDLERS + BAD_PONGS] + [FORM, GROUPS, COLON]


def test_a_sound_skill_of_every_kind_passes(tmp_path):
    done = run(tmp_path, *ROWS, package(tmp_path, "guest-skill", "opm.skill", SOUND, FILES))
    assert done.verdicts == dict.fromkeys(ROWS, "pass"), done.stdout + done.stderr


@pytest.mark.parametrize("faults", [WRONG_VALUES, RAISING_HANDLERS, BAD_PONGS], ids=["values", "raising", "pongs"])
def test_each_fault_is_found_once_and_in_its_own_row(tmp_path, faults):
    source = SOUND
    for _, _, sound, faulty in faults:
        assert source.count(sound) == 1, sound
        source = source.replace(sound, faulty)
    done = run(tmp_path, *ROWS, package(tmp_path, "guest-skill", "opm.skill", source, FILES))
    failed = {row for row, verdict in done.verdicts.items() if verdict not in ("pass", "absent")}
    assert failed == {fault[0] for fault in faults}, done.stdout + done.stderr
    for row, seen, _, faulty in faults:
        [finding] = done.rows[row]["findings"]
        assert (done.verdicts[row], seen in finding["seen"]) == ("fail", True), done.stdout
        if faults is RAISING_HANDLERS:
            line = source[: source.index(faulty)].count("\n") + 1
            assert f"guest/__init__.py:{line}" in done.stdout


PLAIN = """
from ovos_workshop.decorators import intent_handler
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

class Guest(OVOSSkill):
    @intent_handler("brew.intent")
    def brew(self, message):
        raise RuntimeError("no kettle")

    @intent_handler(IntentBuilder("greet").require("hello"))
    def greet(self, message):
        pass
"""


def test_a_plain_skill_gets_only_the_rows_of_its_templates(tmp_path):
    files = {
        "guest/locale/en-US/brew.intent": "Brew (some) {drink} now!",
        "guest/locale/en-US/hello.voc": "good day\nwell, hello",
    }
    done = run(tmp_path, *ROWS, package(tmp_path, "guest-skill", "opm.skill", PLAIN, files))
    judged = {row: verdict for row, verdict in done.verdicts.items() if verdict != "absent"}
    list_row = "CONVERSE-1/3.3/mutations-keep-the-invariants"
    assert judged == {FORM: "fail", GROUPS: "advice", COLON: "pass", list_row: "pass"}, done.stdout + done.stderr
    advice = {finding["seen"].split()[0]: finding.get("advice", False) for finding in done.rows[FORM]["findings"]}
    assert advice == {"en-US/brew.intent": True, "en-US/hello.voc:": False}
