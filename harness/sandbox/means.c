#include "sandbox/private.h"

#include "sandbox/confined.h"

static bool works(Means means)
{
    json_auto_t *nothing = json_array();
    g_auto(ProcessOutput) output = {0};
    Confined trial = {.means = means, .grant = {nothing, nothing}, .offline = true};
    ProcessSpec spec = {
        .argv = (const char *[]){"/bin/sh", "-c", "", NULL}, .env = (const char *[]){NULL}, .folder = "/"};
    return confined_run(&trial, &spec, 60, &output, NULL) && output.code == 0;
}

Means means_find(bool confining)
{
    Means means = {0};
    if (confining)
        means = (Means){.landlock = landlock_version(), .seccomp = filter_is_available()};
    /* Without the filter, a process that can join a namespace could undo its mounts. */
    means.view = means.seccomp && works((Means){true, true, means.landlock, true});
    means.network = means.view || works((Means){.network = true});
    return means;
}

bool means_protect_files(Means means)
{
    return means.view || (means.landlock && means.seccomp);
}

static void add_if(json_t *list, bool holds, const char *name)
{
    if (holds)
        json_array_append_new(list, json_string(name));
}

json_t *means_describe(Means means)
{
    json_t *protects = json_array(), *used = json_array();
    add_if(protects, means_protect_files(means), "files");
    add_if(protects, means.view || (means.seccomp && means.landlock >= LANDLOCK_SIGNALS), "processes");
    add_if(protects, means.view || means.landlock >= LANDLOCK_SOCKETS, "sockets");
    add_if(protects, means.network || (means.seccomp && means.landlock >= LANDLOCK_PORTS), "ports");
    add_if(protects, means.network, "network");
    add_if(used, means.network, "network-namespace");
    add_if(used, means.view, "mount-namespace");
    add_if(used, means.view, "pid-namespace");
    add_if(used, means.landlock, "landlock");
    add_if(used, means.seccomp, "seccomp");
    return json_pack("{s:o, s:o}", "protects", protects, "means", used);
}

json_t *means_to_json(Means means)
{
    return json_pack("[b, b, i, b]", means.network, means.view, means.landlock, means.seccomp);
}

bool means_from_json(json_t *json, Means *means)
{
    return json_unpack(json, "[b, b, i, b]", &means->network, &means->view, &means->landlock,
                       &means->seccomp) == 0;
}
