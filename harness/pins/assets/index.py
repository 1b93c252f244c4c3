"""Prints, as JSON, where the user gets packages from: all that the harness takes of their uv settings.

usage: index.py FOLDER_WITH_TOMLI

config   a uv.toml with the passwords in it, wherever the user keeps them
sources  the part of it that decides what is found
secret   whether it holds any
folders  the indexes on this machine
ports    those of the others, and of the proxies
"""

import json
import netrc
import os
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

if sys.version_info >= (3, 11):
    import tomllib
else:
    sys.path.append(sys.argv[1])
    import tomli as tomllib

Settings = dict[str, Any]

# The rest of a uv.toml could change what a lock means.
LISTS = ("index", "find-links", "allow-insecure-host")
PROXIES = ("http-proxy", "https-proxy")
VALUES = ("no-index", "index-strategy", "native-tls", "system-certs", "offline", "no-proxy", *PROXIES)
INDEX_FIELDS = ("name", "url", "default", "explicit", "format", "authenticate", "ignore-error-codes")


def variable(*names: str) -> str:
    return next((os.environ[name] for name in names if os.environ.get(name)), "")


def located(place: str, folder: Path) -> str:
    return place if "://" in place else (folder / place).absolute().as_uri()


def normalised(settings: Settings, folder: Path) -> Settings:
    """Every kind of index is an entry of "index", and every place a URL."""
    indexes = [*settings.get("index", []), *({"url": url} for url in settings.get("extra-index-url", []))]
    if settings.get("index-url"):
        indexes.append({"url": settings["index-url"], "default": True})
    return settings | {
        "index": [index | {"url": located(index["url"], folder)} for index in indexes],
        "find-links": [located(place, folder) for place in settings.get("find-links", [])],
    }


def from_variables() -> Settings:
    def index(text: str, default: bool) -> Settings:
        named = re.fullmatch(r"([\w.-]+)=(.*)", text)
        return {"default": default} | ({"name": named[1], "url": named[2]} if named else {"url": text})

    settings: Settings = {
        "index": [
            index(text, name != "UV_INDEX")
            for name in ("UV_INDEX", "UV_DEFAULT_INDEX")
            for text in variable(name).split()
        ],
        "index-url": variable("UV_INDEX_URL"),
        "extra-index-url": variable("UV_EXTRA_INDEX_URL").split(),
        "find-links": [place.strip() for place in variable("UV_FIND_LINKS").split(",") if place.strip()],
    }
    for scheme in ("http", "https"):
        if proxy := variable(f"{scheme.upper()}_PROXY", f"{scheme}_proxy", "ALL_PROXY", "all_proxy"):
            settings[f"{scheme}-proxy"] = proxy if "://" in proxy else f"http://{proxy}"
    if hosts := variable("NO_PROXY", "no_proxy"):
        settings["no-proxy"] = [host.strip() for host in hosts.split(",")]
    return normalised(settings, Path.cwd())


def config_files() -> list[Path]:
    if variable("UV_CONFIG_FILE"):
        return [Path(variable("UV_CONFIG_FILE"))]
    if variable("UV_NO_CONFIG").lower() in ("1", "true", "yes", "on"):
        return []
    user = Path(variable("XDG_CONFIG_HOME") or Path.home() / ".config", "uv/uv.toml")
    system = [
        Path(folder, "uv/uv.toml") for folder in [*(variable("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
    ]
    return [user] * os.path.isfile(user) + [path for path in system if os.path.isfile(path)][:1]


def layers() -> list[Settings]:
    """The one that wins comes first."""
    found = [from_variables()]
    for path in config_files():
        try:
            settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            found += [normalised(part, path.parent) for part in (settings.get("pip", {}), settings)]
        except (OSError, ValueError, KeyError, TypeError) as error:
            sys.exit(f"{path}: {error}")
    return found


def login_for(url: str, name: str) -> str:
    stem = "UV_INDEX_" + re.sub(r"\W", "_", name.upper())
    user, password = variable(f"{stem}_USERNAME"), variable(f"{stem}_PASSWORD")
    path = variable("NETRC") or Path.home() / ".netrc"
    if not user and not password and os.path.isfile(path):
        entry = netrc.netrc(str(path)).authenticators(urlsplit(url).hostname or "") or ("", "", "")
        user, password = entry[0], entry[2] or ""
    return f"{quote(user, safe='')}:{quote(password, safe='')}@" if user or password else ""


def with_login(url: str, name: str = "") -> str:
    place = urlsplit(url)
    return url if "@" in place.netloc or not place.hostname else url.replace("://", f"://{login_for(url, name)}", 1)


def merged() -> Settings:
    found = layers()
    settings: Settings = {key: [item for layer in found for item in layer.get(key, [])] for key in LISTS}
    settings |= {key: layer[key] for layer in reversed(found) for key in VALUES if key in layer}
    overruled = [index for index in settings["index"] if index.get("default")][1:]
    indexes: dict[str, Settings] = {}
    for index in settings["index"]:
        if not any(index is other for other in overruled):
            kept = {field: index[field] for field in INDEX_FIELDS if field in index}
            indexes.setdefault(
                index.get("name", index["url"]), kept | {"url": with_login(index["url"], index.get("name", ""))}
            )
    return settings | {"index": list(indexes.values()), "find-links": list(map(with_login, settings["find-links"]))}


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)


def folder_of(path: Path) -> Path:
    """The pages of an index in `simple` link to files beside that folder."""
    return path.parent if path.name == "simple" or path.is_file() else path


def main() -> None:
    settings = merged()
    urls = [index["url"] for index in settings["index"]] + settings["find-links"]
    places = [urlsplit(url) for url in urls + [settings[key] for key in PROXIES if key in settings]]
    answer = {
        "config": "".join(f"{key} = {toml(value)}\n" for key, value in settings.items()),
        "sources": toml([settings.get(key, "") for key in ("index", "find-links", "no-index", "index-strategy")]),
        "secret": any("@" in place.netloc or place.query for place in places),
        "folders": [str(folder_of(Path(unquote(place.path)))) for place in places if place.scheme == "file"],
        "ports": [place.port for place in places if place.port],
    }
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
