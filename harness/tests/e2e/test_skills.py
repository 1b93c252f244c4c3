"""Speaking to somebody's skill, and to many together."""

import json

import pytest
from served import conform, run
from skills import golden, skill


def findings(done, clause):
    """By the part's name."""
    found = {}
    for finding in done.rows[clause]["findings"]:
        found.setdefault(finding["case"].partition(": ")[2] or finding["case"], []).append(finding)
    return found


def seen(done, clause):
    return {part: [finding["seen"] for finding in own] for part, own in findings(done, clause).items()}


def cases(done, clause):
    return {case["case"].partition(": ")[2] or case["case"]: case for case in done.rows[clause]["cases"]}


FAULTY = {
    "sound": 'self.speak_dialog("done", {"what": "it"}, wait=True)',
    "raising": 'raise RuntimeError("broken; badly")',
    "with_slot": 'self.speak(str(1 / len(message.data.get("location", "x").replace("tokyo", ""))))',
    "unnamed": 'self.speak_dialog("no_such_dialog")',
    "unfilled": 'self.speak("it is {what}")',
    "astray": 'threading.Thread(target=lambda: (time.sleep(0.1), self.speak("late"))).start()',
    "doubled": 'self.bus.emit(message.forward("ovos.utterance.handled"))',
    "asking": 'self.speak(self.get_response("question") or "nothing")',
    "after_answer": 'self.get_response("question") and [][0]',
    "endless": '[(self.speak("more"), time.sleep(0.3)) for _ in range(200)]',
    "online": 'urllib.request.urlopen("http://weather.invalid/")',
    "launching": 'subprocess.run(["no-such-program"])',
    "keyed": 'self.settings["api_key"]',
    "slip_after_request": "self.fetch() + undefined_name",
    "twin_a": "pass",
    "twin_b": "pass",
    "misspelt": "pass",
}
FAULTY_FILES = {
    "en-US/done.dialog": "I did {what}",
    "en-US/question.dialog": "Which?",
    "en-US/with_slot.intent": "tell the time [in {location}]",
    "en-US/twin_a.intent": "do the same",
    "en-US/twin_b.intent": "do the same",
    "en-US/misspelt.intent": None,
    "en-US/kettle.voc": "kettle",
    "en-US/skill.json": json.dumps({"examples": ["Please do sound!", "Something else, for $5?"]}),
}
FAULTY_BODY = """
    @intent_handler(IntentBuilder("boil").require("kettle"))
    def boil(self, message):
        raise ValueError("no water")

    @intent_handler(IntentBuilder("pour").require("ketle"))
    def pour(self, message):
        pass

    def fetch(self):
        try:
            urllib.request.urlopen("http://weather.invalid/")
        except OSError:
            return 0
"""


def test_each_fault_of_a_skill_is_found_once_and_placed_in_its_files(tmp_path):
    done = run(
        tmp_path,
        "SKILL/1",
        "SKILL/2",
        "SKILL/3",
        "--subject",
        skill(tmp_path, "kettle", FAULTY, FAULTY_FILES, body=FAULTY_BODY),
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert seen(done, "SKILL/3/handlers-finish") == {
        "raising": ["RuntimeError: broken, badly"],
        "with_slot": ["ZeroDivisionError: division by zero"],
        "after_answer": ["IndexError: list index out of range"],
        "slip_after_request": ["NameError: name 'undefined_name' is not defined"],
        "boil": ["ValueError: no water"],
    }
    (raised,) = findings(done, "SKILL/3/handlers-finish")["raising"]
    assert "raise RuntimeError" in (tmp_path / raised["file"]).read_text().splitlines()[raised["line"] - 1]
    assert raised["sent"] == ['en-US "please do raising"']
    wants = {
        name: case["reason"]
        for name, case in cases(done, "SKILL/3/handlers-finish").items()
        if case["verdict"] == "absent"
    }
    assert wants == {
        "online": "needs the network (URLError)",
        "launching": "needs a program (FileNotFoundError)",
        "keyed": "needs a key (KeyError)",
        "endless": "does not stop; see SKILL/3/stop-stops-it",
    }
    assert set(seen(done, "SKILL/3/speech-is-rendered")) == {"unnamed", "unfilled"}
    assert seen(done, "SKILL/3/answers-the-asker") == {"astray": ["it speaks in the default session"]}
    assert seen(done, "SKILL/3/one-end-marker") == {"doubled": ["2 end markers"]}
    assert seen(done, "SKILL/3/stop-stops-it") == {"endless": ["it goes on speaking"]}
    assert cases(done, "SKILL/3/stop-stops-it")["asking"]["verdict"] == "pass"
    assert cases(done, "SKILL/3/questions-get-answers")["asking"]["verdict"] == "pass"
    assert set(seen(done, "SKILL/2/intents-are-reached")) == {"twin_b", "misspelt", "pour"}
    assert seen(done, "SKILL/2/samples-keep-to-their-intent") == {
        "skill.json": ['en-US "something else for $5" matches nothing']
    }
    assert not any(word in done.stdout for word in ("puppet", "conform_", "suites/", "host.desk"))


def kettle(folder, **more):
    files = {
        "en-US/done.dialog": "Done",
        "de-de/done.dialog": "Fertig",
        "en-US/boil.intent": "boil [some] {drink}",
        "de-de/boil.intent": "koche {drink}",
    }
    return skill(folder, "kettle", {"boil": 'self.speak_dialog("done")'}, files, **more)


def test_a_sound_skill_passes_in_each_language_and_advice_fails_only_when_strict(tmp_path):
    done = run(tmp_path, "--subject", kettle(tmp_path))
    assert (done.returncode, done.verdicts["INTENT-2/4.3/slots-have-entities"]) == (0, "advice"), done.stdout
    assert cases(done, "SKILL/2/intents-are-reached")["boil"]["held"] == [
        "it is reached in de-DE",
        "it is reached in en-US",
    ]
    assert "Rows beyond the specs" in done.stdout
    strict = run(tmp_path, "INTENT-2/4.3", "SKILL/2", "--subject=./kettle", "--strict", "--lang=de")
    assert (strict.returncode, strict.verdicts["INTENT-2/4.3/slots-have-entities"]) == (1, "fail")
    assert cases(strict, "SKILL/2/intents-are-reached")["boil"]["held"] == ["it is reached in de-DE"]


def test_golden_rows_are_found_in_the_checkout_and_mean_what_they_do_to_ovoscope(tmp_path):
    subject = kettle(tmp_path, project='[tool.ovoscope]\npipeline = ["ovos-padatious-pipeline-plugin-high"]\n')
    rows = [
        {"utterance": "boil some water", "intent_label": "boil"},
        {"utterance": "koche wasser", "lang": "de-DE", "expected_intent": "kettle.test:boil.intent"},
        {"utterance": "sing", "expected_intent": None, "intent_label": "boil"},
        {"utterance": "skipped", "intent_label": "boil", "needs_manual": True},
        {"utterance": "boil milk", "expected_intent": None},
        {"utterance": "heat it", "intent_label": "boil", "machine_generated": True},
        {"utterance": "heat that", "intent_label": "renamed", "machine_generated": True},
    ]
    golden(tmp_path / "kettle/test/end2end/golden_utterances_all.jsonl", rows)
    done = run(tmp_path, "SKILL/2/golden-utterances", "--subject", subject)
    found = done.rows["SKILL/2/golden-utterances"]["findings"]
    assert [(each["line"], each["seen"], "advice" in each) for each in found] == [
        (5, "boil", False),
        (6, "no intent", True),
        (7, "no intent", False),
    ], done.stdout
    assert "for golden utterances: ovos-padatious-pipeline-plugin-high\n" in done.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n# note\n{oops", "rows.jsonl:3: not valid JSON"),
        ('{"utterance": "a", "skill_id": "k"}', 'rows.jsonl:1: "lang" is missing'),
        ('{"utterance": "a", "skill_id": "k", "lang": "../x"}', "is no language tag"),
        ("# nothing\n", "names no row"),
    ],
)
def test_a_bad_golden_file_is_refused_before_anything_is_built(tmp_path, text, message):
    (tmp_path / "rows.jsonl").write_text(text)
    done = conform("run", "--subject=ovos-skill-parrot==0.9.0a2", "--golden=**/*.jsonl", cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_handlers_do_not_run_outside_the_sandbox(tmp_path):
    decoy = tmp_path / "decoy"
    subject = skill(tmp_path, "writer", {"write": f"open({str(decoy)!r}, 'w')"})
    done = run(tmp_path, "SKILL/1", "SKILL/3/handlers-finish", "--subject", subject, "--no-sandbox")
    assert (done.returncode, done.verdicts["SKILL/1/loads"], "only in the sandbox" in done.stdout) == (3, "pass", True)
    run(tmp_path, "SKILL/3/handlers-finish", "--subject", subject)
    assert not decoy.exists()


def test_a_fleet_goes_on_past_broken_skills_and_proves_each_theft(tmp_path):
    examples = json.dumps({"examples": ["Play the news", "Play chess with ___"]})
    members = [
        skill(tmp_path, "radio", {"play": "pass"}, {"en-US/play.intent": "play the news\nplay chess with {name}"}),
        skill(
            tmp_path,
            "news",
            {"read": "pass"},
            {"en-US/read.intent": "play the {programme}", "en-US/skill.json": examples},
        ),
        skill(tmp_path, "quitter", {}, body="    def initialize(self):\n        raise SystemExit('no')\n"),
        skill(tmp_path, "capped", {}, needs=["ovos-workshop<1"]),
        skill(tmp_path, "unbuilt", {}, project="[oops"),
        "ovos-skill-parrot==0.0.0.1",
    ]
    (tmp_path / "fleet.txt").write_text("\n".join(members))
    done = run(tmp_path, "SKILL/1", "SKILL/5", "--fleet=fleet.txt")
    assert set(seen(done, "SKILL/1/installs")) == {"capped", "unbuilt", "ovos-skill-parrot"}, done.stdout + done.stderr
    assert seen(done, "SKILL/1/loads") == {"quitter.test": ["SystemExit: no"]}
    thefts = [finding["theft"] for finding in done.rows["SKILL/5/keeps-its-utterances"]["findings"]]
    assert [(each["utterance"], each["owner"], each["thief"]) for each in thefts] == [
        ("play the news", "news.test:read", "radio.test:play")
    ]

    both = run(tmp_path, "SKILL/1", "--subject=./radio", "--subject=./news")
    assert set(cases(both, "SKILL/1/loads")) == {"radio.test", "news.test"}


def test_a_preflight_shows_which_skills_a_change_breaks(tmp_path):
    lock = conform("lock", "--pins=pins.lock", "ovos-workshop==9.8.20a1", cwd=tmp_path)
    assert lock.returncode == 0, lock.stderr
    members = [kettle(tmp_path), skill(tmp_path, "picky", {}, needs=["ovos-workshop>=9.8.20a1"])]
    (tmp_path / "fleet.txt").write_text("\n".join(members))
    done = conform("preflight", "ovos-workshop==9.8.19a1", "--fleet=fleet.txt", "--only=SKILL/1", cwd=tmp_path)
    worse = json.loads((tmp_path / "results/comparison.json").read_text())["worse"]
    assert done.returncode == 1, done.stdout + done.stderr
    assert [
        finding["case"] for change in worse if change["id"] == "SKILL/1/installs" for finding in change["findings"]
    ] == ["picky"]


@pytest.mark.parametrize(("version", "code"), [("1.10.4a1", 1), ("1.10.5a1", 0)])
def test_a_real_handler_that_raises_in_one_language(tmp_path, version, code):
    done = run(tmp_path, f"--subject=ovos-skill-date-time=={version}", "--lang=pl-PL")
    raised = seen(done, "SKILL/3/handlers-finish").get("what_time_is_it", [])
    assert (done.returncode, [text.partition(":")[0] for text in raised]) == (code, ["TypeError"] * code), done.stdout


@pytest.mark.parametrize(
    ("opening", "advice"), [('self.enable_intent("spell.intent")', ['en-US "fly away" matches nothing']), ("pass", [])]
)
def test_an_example_that_is_a_follow_up_is_not_accused(tmp_path, opening, advice):
    row = "SKILL/2/samples-keep-to-their-intent"
    files = {"en-US/skill.json": json.dumps({"examples": ["Please do spell", "Fly away"]})}
    body = '\n    def initialize(self):\n        self.disable_intent("spell.intent")\n'
    done = run(
        tmp_path, row, "--subject", skill(tmp_path, "kettle", {"word": opening, "spell": "pass"}, files, body=body)
    )
    assert seen(done, row).get("skill.json", []) == advice, done.stdout
