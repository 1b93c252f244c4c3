#include "SCHEDULER-1/scheduler.h"

#include <string.h>

SUITE("SCHEDULER-1/3.1/owner-from-context", .needs = CORE)
{
    const Frame *answer = schedule(t, "mine", J({"in": {"seconds": 900}, "skill_id": "$skill2"}));
    expect_match(t, "the context names the owner, not the body", answer, J({"data": {"skill_id": "$skill"}}));
    expect_match(t, "the body's skill owns nothing",
                 ask_scheduler(t, "list", NULL, J({"skill_id": "$skill2"})), J({"data": {"schedules": []}}));

    const char *body =
        J({"id": "$skill-mine", "event": "$skill.mine", "in": {"seconds": 900}, "skill_id": "$skill"});
    for (const char *const *verb = (const char *const[]){"schedule", "get", "list", "cancel", NULL}; *verb;
         verb++)
        expect_match(t, text(t, "%s with no skill_id is refused", *verb),
                     ask_scheduler(t, *verb, body, J({"skill_id": "@absent"})),
                     J({"data": {"ok": false, "error": "invalid_record"}}));
}

SUITE("SCHEDULER-1/3.1/one-timing", .needs = CORE)
{
    static const struct {
        const char *name, *field;
    } timings[] = {
        {"at", J({"at": "$later"})},
        {"in", J({"in": {"seconds": 900}})},
        {"every", J({"every": {"seconds": 900}})},
        {"local", J({"local": {"time": "07:30", "zone": "Asia/Tokyo"}})},
    };
    let(t, "later", instant(t, unix_time() + HOUR));
    expect_refused(t, "no timing", NULL, "invalid_record");
    for (size_t i = 0; i < G_N_ELEMENTS(timings); i++) {
        schedule(t, "single", timings[i].field);
        for (size_t j = 0; j < i; j++)
            expect_refused(t, text(t, "%s with %s", timings[j].name, timings[i].name),
                           merged(t, timings[i].field, timings[j].field), "invalid_record");
    }
    expect_match(t, "what was refused is not kept", list_schedules(t), without_schedule(t, "refused"));
}

SUITE("SCHEDULER-1/3.1/bounds-need-recurrence", .needs = CORE)
{
    let(t, "later", instant(t, unix_time() + HOUR));
    let(t, "end", instant(t, unix_time() + DAY));
    schedule(t, "series", J({"every": {"seconds": 900}, "count": 1, "until": "$end"}));
    expect_refused(t, "at with count", J({"at": "$later", "count": 1}), "invalid_record");
    expect_refused(t, "at with until", J({"at": "$later", "until": "$end"}), "invalid_record");
    expect_refused(t, "in with count", J({"in": {"seconds": 900}, "count": 1}), "invalid_record");
    expect_refused(t, "in with until", J({"in": {"seconds": 900}, "until": "$end"}), "invalid_record");
    expect_match(t, "what was refused is not kept", list_schedules(t), without_schedule(t, "refused"));
}

/* The table of codes does not say which one a field of the wrong type gets, so any refusal will do. */
SUITE("SCHEDULER-1/3.1/fields-validated", .needs = CORE)
{
    static const char *const faults[][2] = {
        {"id is a number", J({"id": 7})},
        {"event is a number", J({"event": 7})},
        {"data is a text", J({"data": "tea"})},
        {"data is an empty array", J({"data": []})},
        {"count is 0", J({"count": 0})},
        {"count is a fraction", J({"count": 1.5})},
        {"count is true", J({"count": true})},
        {"misfire is unknown", J({"misfire": "twice"})},
        {"misfire is all", J({"misfire": "all"})},
        {"grace_s is negative", J({"grace_s": -1})},
        {"grace_s is a text", J({"grace_s": "60"})},
        {"ephemeral is a text", J({"ephemeral": "yes"})},
        {"in is a number", J({"every": "@absent", "in": 900})},
        {"in.seconds is 0", J({"every": "@absent", "in": {"seconds": 0}})},
        {"every.seconds is negative", J({"every": {"seconds": -900}})},
        {"every.seconds is a text", J({"every": {"seconds": "900"}})},
        {"local has no zone", J({"every": "@absent", "local": {"time": "07:30"}})},
        {"local has no time", J({"every": "@absent", "local": {"zone": "Asia/Tokyo"}})},
    };
    const char *sound = J({"every": {"seconds": 900}, "data": {}, "misfire": "skip", "grace_s": 0.5,
                           "ephemeral": false});
    schedule(t, "sound", sound);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        expect_match(t, faults[i][0], try_schedule(t, "faulty", merged(t, sound, faults[i][1]), NULL),
                     J({"data": {"ok": false}}));
}

/* Fields whose data is {"k":"..."}, of this many bytes. */
static const char *with_data_of(Case *t, size_t bytes, const char *letter)
{
    size_t room = bytes - strlen(J({"k":""})), width = strlen(letter);
    char *filler = allocate(t, room + 1);
    for (size_t i = 0; i < room; i++)
        filler[i] = letter[i % width];
    return fill(t, J({"in": {"seconds": 900}, "data": {"k": $1}}), filler);
}

SUITE("SCHEDULER-1/3.1/data-cap", .needs = CORE)
{
    const char *accepted = J({"data": {"ok": true}});
    expect_match(t, "16384 bytes are accepted", try_schedule(t, "full", with_data_of(t, 16384, "x"), NULL),
                 accepted);
    expect_match(t, "16384 bytes of two-byte letters are accepted",
                 try_schedule(t, "full", with_data_of(t, 16384, "é"), NULL), accepted);
    expect_refused(t, "16385 bytes are refused", with_data_of(t, 16385, "x"), "payload_too_large");
    expect_refused(t, "16386 bytes of two-byte letters are refused", with_data_of(t, 16386, "é"),
                   "payload_too_large");
}

SUITE("SCHEDULER-1/3.1/count", .needs = CORE, .seconds = 2)
{
    Scope *all = watch(t);
    schedule(t, "ring", J({"every": {"seconds": 0.25}, "count": 3}));
    expect_count(t, "three fires", all, "$skill.ring", 3);
    json_t *remaining = parse(t, "[]");
    EACH_FRAME (fire, all_frames(t, all, "$skill.ring"))
        json_array_append(remaining, json_at(fire->context, "scheduler.remaining"));
    expect_value(t, "remaining counts down", remaining, J([2, 1, 0]));
    schedule(t, "daily", J({"local": {"time": "07:30", "zone": "Asia/Tokyo"}, "count": 4}));
    expect_match(t, "it bounds a wall-clock series too", get_schedule(t, "daily"),
                 J({"data": {"state": {"remaining": {"@between": [3, 4]}}}}));
    let_time_pass(t, 0.75);
}

SUITE("SCHEDULER-1/3.1/until", .needs = CORE, .seconds = 2)
{
    Scope *all = watch(t);
    double asked = now(), start = unix_time() + 0.75;
    schedule(t, "ring",
             fill(t, J({"every": {"seconds": 0.25, "start": $1}, "until": $2}), instant(t, start),
                  instant(t, start + 0.25)));
    guard_timing(t, asked, 0.75);
    expect_count(t, "fires at start and at until, and no more", all, "$skill.ring", 2);
    const char *over =
        J({"local": {"time": "07:30", "zone": "Asia/Tokyo"}, "until": "2001-03-29T07:30:00+01:00"});
    expect_match(
        t, "it ends a wall-clock series too", try_schedule(t, "daily", over, NULL),
        J({"data": {"@either": [{"ok": true, "next": null}, {"ok": false, "error": "bad_recurrence"}]}}));
    let_time_pass(t, 0.75);
}

SUITE("SCHEDULER-1/3.2/offset-required", .needs = CORE)
{
    schedule(t, "sound", J({"at": "2091-03-29T07:30:00+01:00"}));
    expect_refused(t, "at with no offset", J({"at": "2091-03-29T07:30:00"}), "bad_instant");
    expect_refused(t, "start with no offset", J({"every": {"seconds": 900, "start": "2091-03-29T07:30:00"}}),
                   "bad_instant");
    expect_refused(t, "until with no offset", J({"every": {"seconds": 900}, "until": "2091-03-29T07:30:00"}),
                   "bad_instant");
    expect_refused(t, "a date alone", J({"at": "2091-03-29"}), "bad_instant");
    expect_refused(t, "a day that does not exist", J({"at": "2091-02-30T07:30:00+01:00"}), "bad_instant");
    expect_refused(t, "seconds since the epoch", J({"at": 3826000000}), "bad_instant");
    expect_match(t, "what was refused is not kept", list_schedules(t), without_schedule(t, "refused"));
}

SUITE("SCHEDULER-1/3.2/offset-fixes-instant", .needs = CORE)
{
    double noon = 3826008000; /* 2091-03-29T12:00:00Z */
    expect_time(t, "an offset to the east",
                time_at(schedule(t, "east", J({"at": "2091-03-30T00:45:00+12:45"})), "data.next"), noon);
    expect_time(t, "an offset to the west",
                time_at(schedule(t, "west", J({"at": "2091-03-29T02:30:00-09:30"})), "data.next"), noon);
}

SUITE("SCHEDULER-1/3.3/identity", .needs = CORE)
{
    const char *fresh = J({"data": {"ok": true, "replaced": false}});
    schedule(t, "ring", J({"in": {"seconds": 900}}));
    expect_match(t, "another id with the same event is another schedule",
                 schedule(t, "bell", J({"in": {"seconds": 900}, "event": "$skill.ring"})), fresh);
    expect_match(t, "another owner may use the same id",
                 try_schedule(t, "ring", J({"in": {"seconds": 900}, "event": "$skill2.ring"}),
                              J({"skill_id": "$skill2"})),
                 fresh);
    expect_match(
        t, "the same pair is the same schedule, whatever its event and session",
        schedule_from(t, "ring", J({"every": {"seconds": 900}, "event": "$skill.other"}), REMOTE_CONTEXT),
        J({"data": {"replaced": true}}));
    expect_match(t, "the other owner's is untouched",
                 ask_scheduler(t, "get", J({"id": "$skill-ring"}), J({"skill_id": "$skill2"})),
                 J({"data": {"record": {"event": "$skill2.ring"}}}));
    cancel_schedule(t, "ring");
    expect_match(t, "it outlives the cancelling of its namesake",
                 ask_scheduler(t, "get", J({"id": "$skill-ring"}), J({"skill_id": "$skill2"})),
                 J({"data": {"record": {"event": "$skill2.ring"}}}));
}
