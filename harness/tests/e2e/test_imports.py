"""Package lists, configurations and uv's settings, as people have them."""

import json
import re

import pytest
from forge import forge_fixture  # noqa: F401
from served import conform, impostor, run

PLAIN = "# my device\nidna==3.10\nsix==1.16.0\n"
PASSES = "PIPELINE-1/6.2/first-match-wins"


def lock_of(folder, content, *options, code=0, env=None):
    (folder / "plain.txt").write_text(PLAIN)
    (folder / "list").write_bytes(content if isinstance(content, bytes) else content.encode())
    done = conform("lock", "--from=list", *options, cwd=folder, env=env)
    assert done.returncode == code, done.stderr
    lock = "" if code else (folder / "pins.lock").read_text()
    return dict(re.findall(r"^([\w-]+)==(\S+)", lock, re.MULTILINE)), done.stderr


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        (PLAIN.replace("\n", "\r\n").encode("utf-16"), ""),
        (b"\xfe\xff" + PLAIN.encode("utf-16-be"), ""),
        ("-r plain.txt  # the rest\n", ""),
        ("--requirement=plain.txt\n", ""),
        ("-c plain.txt\nidna\nsix\n", ""),
        ("--pre\n-i https://me:password@index.invalid/simple\n" + PLAIN, "list:2: ignoring -i,"),
        (
            "Package Version Location\r\n------- ------- -----\r\nidna    3.10\r\nsix     1.16.0  /a b\r\n",
            "",
        ),
        (json.dumps([{"name": "idna", "version": "3.10"}, {"name": "six", "version": "1.16.0"}]), ""),
        ("Using Python 3.11.2 environment at: /no/such/venv\n" + PLAIN + "\n[notice] A new release of pip\n", ""),
        (PLAIN + "packaging @ file:///no/such/packaging_1733203243479/work\n", "so packaging is locked only if"),
        ("idna==3.10\nsix @ http://127.0.0.1:9/six-1.16.0-py2.py3-none-any.whl#sha256=00\n", "the release six 1.16.0"),
        (PLAIN + "colorama @ file:///no/such/colorama-99.1.tar.gz\n", "Leaving out colorama"),
        ("idna==3.10\n# Editable install with no version control (six==1.16.0)\n-e /no/such/six\n", "six 1.16.0"),
    ],
)
def test_a_list_as_people_make_it_gives_the_same_lock(tmp_path, content, notice):
    pins, said = lock_of(tmp_path, content)
    assert (pins, notice in said, "password" in said) == ({"idna": "3.10", "six": "1.16.0"}, True, False), said


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("-r list\n", "include itself"),
        ("six\n-r gone\n", "list:2: ./gone: No such file"),
        ("--pre\n", "names no package"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(tmp_path, content, message):
    assert message in lock_of(tmp_path, content, code=2)[1]


def test_of_uvs_settings_only_the_index_counts(forge, tmp_path):
    (tmp_path / "uv").mkdir()
    (tmp_path / "uv/uv.toml").write_text(
        f'exclude-newer = "2015-01-01"\n[pip]\nresolution = "lowest"\n'
        f'[[index]]\nname = "my-own"\nurl = "{forge.url}/mine"\n'
    )
    env = {"XDG_CONFIG_HOME": str(tmp_path), "UV_INDEX_MY_OWN_USERNAME": "me", "UV_INDEX_MY_OWN_PASSWORD": "a/b"}
    assert lock_of(tmp_path, "six<=1.16.0\n", env=env | {"UV_FORK_STRATEGY": "typo"})[0] == {"six": "1.16.0"}
    assert ("/mine/six/", "Basic bWU6YS9i") in [(path, headers["Authorization"]) for path, headers in forge.requests]


@pytest.mark.parametrize("core", ["ovos-core>=2.1.1\n", ""])
def test_the_alpha_channel_takes_pre_releases_whatever_its_floors(forge, tmp_path, core):
    forge.page("/channels/constraints-alpha.txt", core + "ovos-audio>=1.0.0\n")
    assert conform("lock", "--channel=alpha", cwd=tmp_path, env=forge.env).returncode == 0
    assert conform("lock", "ovos-gui", cwd=tmp_path).returncode == 0
    lock = (tmp_path / "pins.lock").read_text()
    assert all(re.search(rf"^{name}==[\d.]+a\d", lock, re.MULTILINE) for name in ("ovos-core", "ovos-gui")), lock


def test_a_configuration_is_read_as_ovos_reads_it(tmp_path):
    (tmp_path / "mycroft.conf").write_bytes(
        b'\xef\xbb\xbf{\r\n  // mine\r\n  "mark": "first",\r\n\t# again\r\n  "mark": "http://last // #"\r\n}'
    )
    (tmp_path / "check.py").write_text(
        "import ovos_config; assert ovos_config.Configuration()['mark'] == 'http://last // #'"
    )
    assert run(tmp_path, PASSES, "--config=mycroft.conf", impostor("plant", "check.py")).returncode == 0
    (tmp_path / "mycroft.conf").write_text('// mine\n{\n"lang": "en-US" // a comment here stops OVOS too\n}')
    assert "mycroft.conf:3: not valid JSON" in conform("run", "--config=mycroft.conf", cwd=tmp_path).stderr
