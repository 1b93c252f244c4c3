"""The command with which ovos-audio plays a clip: an answer ends the clip, and a hang-up shows that it was killed.

It starts once for each clip, so it imports only built-in modules: conform_puppet would make it five times as slow.
The value of any expression is its sound.
"""

import _json
import _socket
import sys

WAV_HEADER_SIZE = 44


def sound_in(path: str) -> str:
    """As JSON; conform_sound has the format."""
    try:
        with open(path, "rb") as file:
            clip = file.read()
    except OSError:
        return "null"
    sound = clip[WAV_HEADER_SIZE:].decode(errors="replace")
    return _json.encode_basestring_ascii(sound) if clip.startswith(b"RIFF") else "null"


if __name__ == "__main__":
    _, puppet_socket, path, played_as = sys.argv
    sound = sound_in(path)
    data = f'"path": {_json.encode_basestring_ascii(path)}, "sound": {sound}, "played_as": "{played_as}"'
    connection = _socket.socket(_socket.AF_UNIX)
    connection.connect(puppet_socket)
    connection.sendall(f'{{"type": "player.play", "data": {{{data}}}, "service": "audio"}}\n'.encode())
    while b'"python"' in connection.recv(4096):
        connection.sendall(f'{{"type": "returned", "data": {{"value": {sound}}}}}\n'.encode())
