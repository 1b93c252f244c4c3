#include "SCHEDULER-1/restarts.h"

#include <math.h>
#include <unistd.h>

/* Where the transcript stands, as the place of an answer that has just come. */
static json_t *place(Case *t)
{
    const Frame *answer = ask_scheduler(t, "list", NULL, J({"skill_id": "$peer"}));
    given_match(t, "the scheduler answers", answer, "{}");
    return json_integer((json_int_t)answer->seq);
}

/* Each restart has a zone of its own, since core caches the rules of one that it has read. */
static void set_zone(Case *t, const char *rules)
{
    const char *link = expand(t, "$home/zones/Conform/$skill");
    const char *target = text(t, "/usr/share/zoneinfo/%s", rules);
    g_mkdir_with_parents(expand(t, "$home/zones/Conform"), 0777);
    unlink(link);
    if (access(target, R_OK) != 0 || symlink(target, link) != 0)
        cannot_judge(t, "cannot make a time zone from %s: is tzdata installed?", target);
}

/* `last` is the last answer before the kill. */
static void crash(Case *t, json_t *notes, const Frame *last, double wakes_at)
{
    kill_service(t, CORE);
    json_object_set_new(notes, "killed_after", json_integer((json_int_t)last->seq));
    set_core_time(t, wakes_at);
    start_service(t, CORE, NULL);
    await_ready(t);
    let_stack_react(t);
    list_schedules(t);
}

static void note_stored(Case *t, json_t *notes, const char *name)
{
    bool stored = file_holding(t, "$state", text(t, "$skill-%s", name));
    json_object_set_new(json_at(notes, "stored"), name, json_boolean(stored));
}

static void lay_out_schedules(Case *t, json_t *notes, double base)
{
    let_instant(t, "start", base + 100);
    let_instant(t, "missed", base + 400);
    let_instant(t, "later", base + 2500);
    const char *series = J({"every": {"seconds": 600, "start": "$start"}, "count": 10});
    schedule(t, "late", series);
    schedule(t, "skip", merged(t, series, J({"misfire": "skip"})));
    schedule(t, "graced", merged(t, series, J({"misfire": "skip", "grace_s": 400})));
    schedule(t, "spent", merged(t, series, J({"misfire": "skip", "count": 3})));
    schedule_from(t, "once", J({"at": "$missed"}), REMOTE_CONTEXT);
    schedule_from(t, "future", J({"at": "$later", "data": {"tea": "ready"}}), REMOTE_CONTEXT);
    schedule(t, "zoned", J({"local": {"time": "12:00", "zone": "Conform/$skill"}}));
    schedule(t, "fleeting", J({"at": "$missed", "ephemeral": true}));
    double asked = core_time(t);
    schedule(t, "delay", J({"in": {"seconds": 400}}));
    json_object_set_new(notes, "accepted", json_pack("[f, f]", asked, core_time(t)));
}

static void play_downtime(Case *t, json_t *notes)
{
    /* At 18:00 UTC, so that noon in neither zone falls into the downtime. */
    double base = (floor(core_time(t) / DAY) + 1.75) * DAY;
    json_object_set_new(notes, "base", json_real(base));
    set_core_time(t, base);
    set_zone(t, "Asia/Tokyo");
    Scope *all = watch(t);
    lay_out_schedules(t, notes, base);
    let_instant(t, "soon", core_time(t) + 0.2);
    schedule(t, "passing", J({"every": {"seconds": 2400, "start": "$soon"}, "ephemeral": true}));
    schedule(t, "done", J({"at": "$soon"}));
    schedule(t, "rung", J({"every": {"seconds": 86400, "start": "$soon"}, "count": 5}));
    await_frame(t, all, "$skill.done");
    await_frame(t, all, "$skill.passing");
    await_frame(t, all, "$skill.rung");
    let_stack_react(t);
    for (const char *const *name = (const char *const[]){"future", "fleeting", "passing", NULL}; *name;
         name++)
        note_stored(t, notes, *name);
    const Frame *last = get_schedule(t, "rung");
    set_zone(t, "Asia/Kolkata");
    crash(t, notes, last, base + 2000);

    set_core_time(t, base + 2500);
    await_frame(t, all, "$skill.future");
    await_frame(t, all, "$skill.skip");
    let_stack_finish(t);
}

static void play_unset_clock(Case *t, json_t *notes)
{
    /* Two days on, nothing but the time of the last write shows that a day earlier is the past. */
    double base = floor(core_time(t)) + 2 * DAY;
    json_object_set_new(notes, "base", json_real(base));
    set_core_time(t, base);
    let_instant(t, "later", base + 7 * DAY);
    schedule(t, "dropped", J({"at": "$later"}));
    Scope *all = watch(t);
    send_scheduler(t, "cancel", J({"id": "$skill-dropped"}), NULL);
    const Frame *kept = schedule(t, "kept", J({"at": "$later"}));
    given(t, "the cancel is accepted", all, "ovos.scheduler.cancel.response" J({"data": {"ok": true}}));
    crash(t, notes, kept, base - DAY);

    let_instant(t, "soon", core_time(t) + 0.1);
    let_instant(t, "start", base + 900);
    ask_scheduler(t, "schedule", schedule_record(t, "early", J({"at": "$soon"})), NULL);
    note_stored(t, notes, "early");
    ask_scheduler(t, "schedule",
                  schedule_record(t, "anchored", J({"every": {"seconds": 3600, "start": "$start"}})), NULL);
    let_time_pass(t, 1.1);
    json_object_set_new(notes, "set_after", place(t));
    set_core_time(t, base + 100);
    await_frame(t, all, "$skill.early");
    let_stack_react(t);
    get_schedule(t, "anchored");
}

static Scope *from_place(Case *t, const json_t *seq)
{
    return after(t, since_boot(t), &(Frame){.seq = (size_t)json_integer_value(seq)});
}

static const char *notes_of(Case *t, const char *kind, void (*play)(Case *, json_t *))
{
    let(t, "skill", text(t, "%s-%d", kind, repeat_number(t)));
    json_t *notes = parse(t, J({"owner": "$skill", "stored": {}}));
    json_object_set_new(notes, "begun_after", place(t));
    play(t, notes);
    return dump(t, notes);
}

static const char *notes_of_downtime(Case *t)
{
    return notes_of(t, "downtime", play_downtime);
}

static const char *notes_of_unset_clock(Case *t)
{
    return notes_of(t, "unset-clock", play_unset_clock);
}

static Restart shared_restart(Case *t, const char *kind, const char *(*bring_about)(Case *))
{
    const json_t *notes =
        parse(t, once(t, text(t, "what follows %s, in repeat %d", kind, repeat_number(t)), bring_about));
    let(t, "skill", json_at(notes, "owner"));
    Restart restart = {.base = json_number_value(json_at(notes, "base")),
                       .whole = from_place(t, json_at(notes, "begun_after")),
                       .restarted = from_place(t, json_at(notes, "killed_after")),
                       .notes = notes};
    restart.ready = first_frame(t, restart.restarted, SCHEDULER_READY);
    restart.list = first_frame(t, restart.restarted, "ovos.scheduler.list.response");
    given_match(t, "the scheduler answers after the restart", restart.list, J({"data": {"ok": true}}));
    return restart;
}

Restart after_downtime(Case *t)
{
    return shared_restart(t, "a downtime", notes_of_downtime);
}

Restart with_unset_clock(Case *t)
{
    return shared_restart(t, "a start with an unset clock", notes_of_unset_clock);
}
