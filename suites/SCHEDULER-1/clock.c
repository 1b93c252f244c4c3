#include "SCHEDULER-1/clock.h"

#define OFFSET_FILE "$home/clock-offset"

/* libfaketime's "monotonic fix" makes Python's threads spin for the GIL, and a boot take ten times as long.
 */
const Profile with_settable_clock = {
    .name = "clock",
    .needs = CORE,
    .setup.config = J({"scheduler": {"admins": ["scheduler-admin"]}}),
    .setup.files = J({"clock-offset": "+0"}),
    .setup.env = J({"core": {"LD_PRELOAD": "$home/libfaketime.so", "NO_FAKE_STAT": "1",
                             "FAKETIME_TIMESTAMP_FILE": "$home/clock-offset", "FAKETIME_NO_CACHE": "1",
                             "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0",
                             "PYTHONTZPATH": "$home/zones:/usr/share/zoneinfo"}}),
    .setup.prepare = link_libfaketime,
};

static double clock_offset(Case *t)
{
    const char *path = expand(t, OFFSET_FILE);
    g_autofree char *offset = NULL;
    return g_file_get_contents(path, &offset, NULL, NULL) ? g_ascii_strtod(offset, NULL) : 0;
}

double core_time(Case *t)
{
    return unix_time() + clock_offset(t);
}

/* Atomically, since core reads the file whenever it asks for the time. */
static void write_offset(Case *t, double offset)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, "%.3f", offset);
    if (!g_file_set_contents(expand(t, OFFSET_FILE), text(t, "%s%s", offset < 0 ? "" : "+", number), -1,
                             NULL))
        cannot_judge(t, "cannot set core's clock");
}

static void undo_step_back(Case *t, void *offset)
{
    write_offset(t, MAX(*(double *)offset, clock_offset(t)));
}

void set_core_time(Case *t, double time)
{
    double *before = allocate(t, sizeof *before);
    *before = clock_offset(t);
    defer(t, undo_step_back, before);
    write_offset(t, time - unix_time());
    let_time_pass(t, 0); /* the stack has something new to react to, so waits are patient again */
}

Scope *restart_core(Case *t, double time)
{
    kill_service(t, CORE);
    Scope *restarted = watch(t);
    set_core_time(t, time);
    start_service(t, CORE, NULL);
    await_ready(t);
    let_stack_react(t); /* the replay may trail core's readiness */
    given_match(t, "the scheduler answers after the restart", list_schedules(t), J({"data": {"ok": true}}));
    return restarted;
}

const char *file_holding(Case *t, const char *path, const char *wanted)
{
    g_autoptr(GDir) folder = g_dir_open(expand(t, path), 0, NULL);
    if (!folder)
        return matches(t, file_as_frame(t, path)->data,
                       fill(t, J({"value": {"@contains": $1}}), expand(t, wanted)))
                   ? path
                   : NULL;
    const char *found = NULL;
    for (const char *name; !found && (name = g_dir_read_name(folder));)
        found = file_holding(t, text(t, "%s/%s", path, name), wanted);
    return found;
}
