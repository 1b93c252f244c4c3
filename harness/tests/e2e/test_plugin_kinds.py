"""Plugins that are judged inside the service that loads them: a sound one and a faulty one of each kind."""

import json

from served import run

PROJECT = """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "guest"
version = "1.0"
[tool.setuptools]
packages = ["guest"]
"""

SOUND = """
import os, shutil, socket, subprocess, sys, threading, time, wave
from ovos_bus_client import Message
from ovos_plugin_manager.templates import agent_tools, hotwords, media, phal, stt, transformers, tts, vad

class Metadata(transformers.MetadataTransformer):
    def __init__(self, config=None):
        super().__init__("metadata", config=config)
    def transform(self, context=None):
        return {"metadata.seen": context["session"]["session_id"]}

class Dialog(transformers.DialogTransformer):
    def __init__(self, config=None):
        super().__init__("dialog", config=config)
    def transform(self, dialog, context=None):
        return dialog + self.config["suffix"], context

class Effect(transformers.TTSTransformer):
    def __init__(self, config=None):
        super().__init__("effect", config=config)
    def transform(self, wav_file, context=None):
        return shutil.copy(wav_file, wav_file + ".wav"), context

class Filter(transformers.AudioTransformer):
    def __init__(self, config=None):
        super().__init__("filter", config=config)
    def transform(self, audio):
        return audio, {"filter.size": len(audio)}

class Speaker(tts.TTS):
    available_languages = {"en-US"}
    def get_tts(self, sentence, wav_file, lang=None, voice=None):
        with wave.open(wav_file, "wb") as clip:
            clip.setparams((1, 2, 16000, 0, "NONE", ""))
            clip.writeframes(bytes(320))
        return wav_file, None

class Ear(stt.STT):
    available_languages = {"en-US"}
    def execute(self, audio, language=None):
        return "hello"

class Gate(vad.VADEngine):
    def is_silence(self, chunk):
        return not any(chunk)

class Wake(hotwords.HotWordEngine):
    def update(self, chunk):
        pass
    def found_wake_word(self):
        return False

class Player(media.AudioPlayerBackend):
    def supported_uris(self):
        return ["file"]
    def idle(self, *arguments):
        return 1
    play = stop = pause = resume = lower_volume = restore_volume = idle
    get_track_length = get_track_position = set_track_position = idle

class Lamp(phal.PHALPlugin):
    def __init__(self, bus=None, config=None):
        super().__init__(bus, "lamp", config)
        self.bus.on("lamp.on", self.switch)
    def switch(self, message):
        self.bus.emit(message.response())

class Nothing(agent_tools.ToolArguments):
    pass

class Time(agent_tools.ToolOutput):
    hour: int

class Box(agent_tools.ToolBox):
    def __init__(self, config=None, bus=None):
        super().__init__("box", config, bus)
    def discover_tools(self):
        return [agent_tools.AgentTool("clock", "Tells the time.", Nothing, Time, self.tell)]
    def tell(self, arguments):
        return {"hour": 3}
"""

FAULTY = """
class BadMetadata(Metadata):
    priority = property(lambda self: 1.5, lambda self, value: None)
    def transform(self, context=None):
        self.bus.emit(Message("metadata.seen"))
        self.session = context["session"]["session_id"]
        time.sleep(0.02)
        return {"mine": self.session, "source": "me", "canceled": True}

class BadDialog(Dialog):
    def transform(self, dialog, context=None):
        return dialog

class BadEffect(Effect):
    def transform(self, wav_file, context=None):
        return wav_file + ".gone", context

class BadFilter(Filter):
    def transform(self, audio):
        return audio, {"level": 1 // 0}

class BadSpeaker(Speaker):
    def __init__(self, config=None):
        os._exit(7)

class BadEar(Ear):
    def __init__(self, config=None):
        sys.exit("no more")

class BadGate(Gate):
    def is_silence(self, chunk):
        return False
    def stop(self):
        threading.Thread(target=lambda: time.sleep(60), daemon=False).start()

class BadWake(Wake):
    def found_wake_word(self, frame_data):
        return False

class BadPlayer(Player):
    def pause(self):
        self.process.pause()
    def shutdown(self):
        raise RuntimeError("still playing")

class BadLamp(Lamp):
    def switch(self, message):
        message.data["colour"]

class BadBox(Box):
    def discover_tools(self):
        return super().discover_tools() * 2
    def tell(self, arguments):
        return {"hour": int("three")}

class Online(Ear):
    def execute(self, audio, language=None):
        try:
            socket.create_connection(("127.0.0.1", int(os.environ["http_proxy"].rpartition(":")[2])))
        except OSError:
            return ""

class Mute(Player):
    def play(self):
        self.ocp_error()

class Hollow(Speaker):
    def get_tts(self, sentence, wav_file, lang=None, voice=None):
        subprocess.run(["no-such-synthesizer", sentence])

class Unequipped(Speaker):
    def __init__(self, config=None):
        raise FileNotFoundError("no model at /srv/voice.onnx")
"""

KINDS = {
    "Metadata": "opm.transformer.metadata",
    "Dialog": "opm.transformer.dialog",
    "Effect": "opm.transformer.tts",
    "Filter": "neon.plugin.audio",
    "Speaker": "mycroft.plugin.tts",
    "Ear": "opm.stt",
    "Gate": "ovos.plugin.VAD",
    "Wake": "opm.wake_word",
    "Player": "opm.media.audio",
    "Lamp": "ovos.plugin.phal",
    "Box": "opm.agents.toolbox",
}

CONFIG = {
    "dialog_transformers": {"dialog": {"suffix": " Indeed."}},
    "conform": {"message": {"type": "lamp.on"}, "tool": {"name": "clock"}},
}


def judge(folder, kinds, more_entry_points=""):
    project = PROJECT
    for group in dict.fromkeys(kinds.values()):
        project += f'[project.entry-points."{group}"]\n'
        project += "".join(f'{name.lower()} = "guest:{name}"\n' for name in kinds if kinds[name] == group)
    (folder / "guest/guest").mkdir(parents=True, exist_ok=True)
    (folder / "guest/pyproject.toml").write_text(project + more_entry_points)
    (folder / "guest/guest/__init__.py").write_text(SOUND + FAULTY)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    return run(folder, "--subject=./guest", "--config=config.json")


def cases(done, clause):
    return {case["case"].split()[0]: case for case in done.rows[clause]["cases"]}


def findings(done):
    """Each as its plugin, its row, what was seen, and the line of source at which it points."""
    lines = (SOUND + FAULTY).splitlines()
    listed = [(row, finding) for row in done.rows.values() for finding in row["findings"]]
    assert {finding["file"] for _, finding in listed} == {"guest/guest/__init__.py"}
    return sorted(
        (each["case"].split()[0], row["id"].rpartition("/")[2], each["seen"], lines[each["line"] - 1].strip())
        for row, each in listed
    )


def test_a_sound_plugin_of_each_kind_passes(tmp_path):
    done = judge(tmp_path, KINDS)
    assert done.returncode == 0, done.stdout + done.stderr
    for clause in ("PLUGIN/1/loads", "PLUGIN/2/serves", "PLUGIN/3/shuts-down"):
        verdicts = {name: case["verdict"] for name, case in cases(done, clause).items()}
        assert verdicts == {name.lower(): "pass" for name in KINDS}, done.stdout
    assert [case["verdict"] for case in cases(done, "TRANSFORM-1/7/re-entrant").values()] == ["pass"] * 4
    assert done.verdicts["TOOLS-1/3/names-unique-in-toolbox"] == "pass"


def test_each_fault_is_listed_once_at_its_line(tmp_path):
    done = judge(tmp_path, {f"Bad{name}": group for name, group in KINDS.items()})
    assert (done.returncode, "error" in done.verdicts.values()) == (1, False), done.stdout + done.stderr
    on_context = "def transform(self, context=None):"
    assert findings(done) == [
        ("badbox", "names-unique-in-toolbox", "clock is there twice", "def discover_tools(self):"),
        (
            "badbox",
            "serves",
            "ValueError: invalid literal for int() with base 10: 'three'",
            'return {"hour": int("three")}',
        ),
        ("baddialog", "output-shape", "transform returned str", "def transform(self, dialog, context=None):"),
        ("badear", "loads", "SystemExit: no more", 'sys.exit("no more")'),
        (
            "badeffect",
            "output-shape",
            "transform returned (str, dict), and there is no such file",
            "def transform(self, wav_file, context=None):",
        ),
        (
            "badfilter",
            "serves",
            "ZeroDivisionError: integer division or modulo by zero",
            'return audio, {"level": 1 // 0}',
        ),
        ("badgate", "serves", "is_silence is false for every chunk of zeros", "def is_silence(self, chunk):"),
        (
            "badgate",
            "shuts-down",
            "a thread that is no daemon is still at work",
            "threading.Thread(target=lambda: time.sleep(60), daemon=False).start()",
        ),
        ("badlamp", "serves", "KeyError: 'colour'", 'message.data["colour"]'),
        ("badmetadata", "declares-a-priority", "1.5", "class BadMetadata(Metadata):"),
        ("badmetadata", "leaves-routing-alone", "source became 'me'", on_context),
        ("badmetadata", "namespaces-its-keys", "mine", on_context),
        ("badmetadata", "re-entrant", "other results", on_context),
        ("badmetadata", "signals-with-both-keys", "canceled is true, and cancel_reason none", on_context),
        ("badmetadata", "stamps-its-messages", "metadata.seen does not", on_context),
        (
            "badplayer",
            "serves",
            "AttributeError: 'BadPlayer' object has no attribute 'process'",
            "self.process.pause()",
        ),
        ("badplayer", "shuts-down", "RuntimeError: still playing", 'raise RuntimeError("still playing")'),
        (
            "badspeaker",
            "loads",
            "its service ended during __init__, with exit code 7",
            "def __init__(self, config=None):",
        ),
        (
            "badwake",
            "serves",
            "TypeError: BadWake.found_wake_word() missing 1 required positional argument: 'frame_data'",
            "def found_wake_word(self, frame_data):",
        ),
    ]
    assert "conform_" not in done.stdout and "puppet" not in done.stdout


def test_a_plugin_that_lacks_something_is_absent(tmp_path):
    done = judge(
        tmp_path, {"Online": "opm.stt", "Mute": "opm.media.audio", "Hollow": "opm.tts", "Unequipped": "opm.tts"}
    )
    served, loaded = cases(done, "PLUGIN/2/serves"), cases(done, "PLUGIN/1/loads")
    wants = {"the network": served["online"], "a sound card": served["mute"], "a program": served["hollow"]}
    for want, case in (wants | {"a model": loaded["unequipped"]}).items():
        assert (case["verdict"], want in case["reason"]) == ("absent", True), done.stdout
    assert not any(row["findings"] for row in done.rows.values())


def test_a_failed_import_is_not_laid_to_another_plugin_of_the_package(tmp_path):
    (tmp_path / "guest/guest").mkdir(parents=True)
    (tmp_path / "guest/guest/broken.py").write_text("import undeclared\n")
    done = judge(tmp_path, {"Gate": "opm.VAD"}, 'broken = "guest.broken:Gate"\n')
    listed = [(each["case"], each["file"], each["seen"]) for each in done.rows["PLUGIN/1/loads"]["findings"]]
    assert listed == [("broken (VAD)", "guest/guest/broken.py", "ModuleNotFoundError: No module named 'undeclared'")]
    assert cases(done, "PLUGIN/2/serves")["gate"]["verdict"] == "pass"
