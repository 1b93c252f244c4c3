"""The wheel's command. It starts the program, and tells it what it cannot know away from the machine that built it."""

import os
import signal
import sys
from pathlib import Path

# The bundled libcurl and libgit2 look only here.
DEBIAN_AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"
OTHER_AUTHORITIES = (
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  # Fedora, RHEL
    "/etc/ssl/ca-bundle.pem",  # openSUSE
    "/etc/ssl/cert.pem",
)


def main() -> None:
    if not os.environ.get("SSL_CERT_FILE") and not os.path.isfile(DEBIAN_AUTHORITIES):
        found = next(filter(os.path.isfile, OTHER_AUTHORITIES), None)
        if found:
            os.environ["SSL_CERT_FILE"] = found
    os.environ["OVOS_CONFORM_WHEEL_PYTHON"] = sys.executable
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).with_name("ovos-conform"), ["ovos-conform", *sys.argv[1:]])
