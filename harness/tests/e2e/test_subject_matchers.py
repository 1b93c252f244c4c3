"""Matchers under --subject that train late, know few languages, or hear only the legacy topics."""

from served import run
from test_subject import package

ON_AN_ESTONIAN_STACK = "PIPELINE-1/4/plugin-takes-a-list"
IN_ENGLISH = "INTENT-3/3/names-are-per-skill"
IN_TWO_LANGUAGES = "INTENT-3/3/defined-per-language"

ENGLISH_MATCHER = """
from ovos_config import Configuration
from ovos_plugin_manager.templates.pipeline import ConfidenceMatcherPipeline, IntentHandlerMatch

class Guest(ConfidenceMatcherPipeline):
    def __init__(self, bus=None, config=None):
        super().__init__(bus, config)
        self.intents = {}
        if "en-US" in [Configuration()["lang"], *Configuration()["secondary_langs"]]:
            self.bus.on("TOPIC", self.register)

    def register(self, message):
        data = message.data
        if data["lang"] == "en-US":
            name = data.get("name") or data["skill_id"] + ":" + data["intent_name"]
            self.intents.update(dict.fromkeys(data["samples"], name))

    def match_high(self, utterances, lang, message):
        name = self.intents.get(utterances[0])
        return name and IntentHandlerMatch(name, {}, name.split(":")[0], utterances[0])

    match_medium = match_low = match_high
"""


def english_matcher(folder, topic):
    return package(folder, "english", "opm.pipeline", ENGLISH_MATCHER.replace("TOPIC", topic))


def case(done, clause, name):
    return next(case for case in done.rows[clause]["cases"] if case["case"] == f"{name} (templates)")


def test_a_matcher_that_trains_on_request_and_guesses_is_judged(tmp_path):
    name = "ovos-markov-pipeline-plugin"
    blacklist = "INTENT-4/6.1/blacklist-suppresses"
    done = run(tmp_path, ON_AN_ESTONIAN_STACK, blacklist, f"--subject={name}==0.5.2a2")
    assert case(done, ON_AN_ESTONIAN_STACK, name)["verdict"] == "pass", done.stdout
    assert case(done, blacklist, name)["verdict"] == "fail", done.stdout


def test_a_matcher_is_absent_only_for_the_languages_that_it_lacks(tmp_path):
    subject = english_matcher(tmp_path, "ovos.intent.register.template")
    done = run(tmp_path, ON_AN_ESTONIAN_STACK, IN_ENGLISH, IN_TWO_LANGUAGES, subject)
    assert (done.returncode, case(done, IN_ENGLISH, "english")["verdict"]) == (0, "pass"), done.stdout
    assert case(done, ON_AN_ESTONIAN_STACK, "english")["verdict"] == "pass"
    assert case(done, IN_TWO_LANGUAGES, "english")["reason"] == "english takes no templates in de-DE"


def test_a_matcher_on_the_legacy_topics_is_judged_through_them(tmp_path):
    done = run(tmp_path, IN_ENGLISH, english_matcher(tmp_path, "padatious:register_intent"))
    assert (done.returncode, case(done, IN_ENGLISH, "english")["verdict"]) == (0, "pass"), done.stdout
