"""The command with which ovos-audio plays a clip: an answer ends the clip, and a hang-up shows that it was killed."""

import sys

from conform_puppet import forward
from conform_sound import sound_of

if __name__ == "__main__":
    _, path, played_as = sys.argv
    forward("player.play", None, path=path, sound=sound_of(path), played_as=played_as)
