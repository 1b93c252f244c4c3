#include "INSTALL-1/sandbox.h"

/* An installer uses uv if that is on its PATH. The PIP_ settings hold one that runs pip after all. */
#define DIVERTED J({"PATH": "$home/throwaway/bin:/usr/bin:/bin", "UV_CONFIG_FILE": "$home/uv.toml", \
                    "UV_PYTHON": "$home/throwaway/bin/python", "PIP_PYTHON": "$home/throwaway/bin/python", \
                    "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "$home/wheels"})
#define IN(service) #service ":" DIVERTED

#define SANDBOX                                                                                        \
    .setup.files = J({"wheels/constraints.txt": "", \
                      "uv.toml": "no-index = true\noffline = true\nfind-links = ['$home/wheels']\n"}), \
    .setup.env = "{" IN("core") "," IN("audio") "," IN("listener") "," IN("gui") "," IN("phal") "}",   \
    .setup.prepare = make_throwaway_environment

/* The sounds are missing on purpose: a player for each request would hold up all of ovos-audio's threads. */
const Profile with_gate_open = {
    .name = "pip-allowed",
    .boot_seconds = 2,
    .cost = 3,
    .setup.config = J({"skills": {"installer": {
        "allow_pip": true, "constraints": "$home/wheels/constraints.txt",
        "sounds": {"pip_success": "$home/none.mp3", "pip_error": "$home/none.mp3"}}}}),
    SANDBOX,
};

const Profile with_gate_closed = {
    .name = "pip-refused",
    .setup.config = J({"skills": {"installer": {
        "allow_pip": false, "constraints": "$home/wheels/constraints.txt",
        "sounds": {"pip_success": "$home/none.mp3", "pip_error": "$home/none.mp3"}}}}),
    SANDBOX,
};

/* An unpacked wheel is also an installed package. */
static const char *write_package(Case *t, const char *folder, const char *mark)
{
    const char *name = expand(t, text(t, "${nonce}%s", mark)), *info = text(t, "%s-1.dist-info", name);
    write_file(t, text(t, "%s/%s.py", folder, name), "");
    write_file(t, text(t, "%s/%s/WHEEL", folder, info),
               "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
    write_file(t, text(t, "%s/%s/RECORD", folder, info),
               text(t, "%s.py,,\n%s/METADATA,,\n%s/WHEEL,,\n%s/RECORD,,\n", name, info, info, info));
    write_file(t, text(t, "%s/%s/METADATA", folder, info),
               text(t, "Metadata-Version: 2.1\nName: %s\nVersion: 1\n", name));
    return name;
}

const char *plant_package(Case *t, const char *mark)
{
    return write_package(t, "$site", mark);
}

const char *offer_package(Case *t, const char *mark)
{
    const char *folder = text(t, "$home/unpacked/${nonce}%s", mark), *name = write_package(t, folder, mark);
    zip_folder(t, folder, text(t, "$home/wheels/%s-1-py3-none-any.whl", name));
    return name;
}

const char *package_state(Case *t, const char *package)
{
    return read_file(t, text(t, "$site/%s.py", package)) ? "installed" : "absent";
}
