#include "support/producers.h"

/* The device is in Tokyo, and the process in UTC. None of the zones has daylight saving. */
static const struct place {
    CaseInfo info;
    const char *session, *zone, *seven_in_utc;
} places[] = {
    {CASE("session-zone"), J({"location": {"tz": "Asia/Kolkata"}}), "Asia/Kolkata", "2099-01-15T01:30:00Z"},
    {CASE("no-zone"), J({"location": {"lat": 38.5, "lon": -9.25}}), "Asia/Tokyo", "2099-01-14T22:00:00Z"},
};

static const char *in_utc(Case *t, const Frame *request)
{
    const char *at = json_text_at(request->data, "at");
    g_autoptr(GDateTime) given_as =
        at ? g_date_time_new_from_iso8601(at, NULL)
           : g_date_time_new_from_unix_utc((gint64)json_number_value(json_at(request->data, "time")));
    g_autoptr(GDateTime) utc = given_as ? g_date_time_to_utc(given_as) : NULL;
    g_autofree char *shown = utc ? g_date_time_format_iso8601(utc) : NULL;
    return text(t, "%s", shown ?: "no instant");
}

SUITE("SESSION-1/3.5/tz-resolves-wall-clock", .profile = &configured_device, CASES(places))
{
    const struct place *place = case_row(t);
    Scope *scope;
    Call *handler = run_go_handler(t, &scope, J({"lang": "en-US"}), place->session);
    expect_text(t, "the skill is told the zone",
                json_string_value(run_python(t, handler, PY(kept[$skill].location_timezone))), place->zone);

    Scope *all = watch(t);
    run_python(
        t, handler,
        PY(from datetime import datetime;
           kept[$skill].schedule_event(handler("$skill.alarm"), datetime(2099, 1, 15, 7), name="alarm")));
    const Frame *request = given(t, "the skill asks for an alarm", all,
                                 "ovos.scheduler.schedule|mycroft.scheduler.schedule_event");
    expect_text(t, "an alarm at seven is at seven in that zone", in_utc(t, request), place->seven_in_utc);
    run_python(t, handler, PY(kept[$skill].cancel_scheduled_event("alarm")));
}

static const struct bad_key {
    CaseInfo info;
    const char *location, *read;
} bad_keys[] = {
    {CASE("lat-out-of-range"), J({"lat": 90.5, "lon": -180, "tz": "Asia/Kolkata"}),
     J({"lat": {"@not": 90.5}, "lon": -180, "tz": "Asia/Kolkata"})},
    {CASE("lon-out-of-range"), J({"lat": -90, "lon": 180.5, "tz": "Asia/Kolkata"}),
     J({"lat": -90, "lon": {"@not": 180.5}, "tz": "Asia/Kolkata"})},
    {CASE("below-range"), J({"lat": -90.5, "lon": -180.5, "tz": "Asia/Kolkata"}),
     J({"lat": {"@not": -90.5}, "lon": {"@not": -180.5}, "tz": "Asia/Kolkata"})},
    {CASE("zeros"), J({"lat": 0, "lon": 0.0, "tz": 5}), J({"lat": 0, "lon": 0, "tz": {"@not": 5}})},
    {CASE("upper-edges"), J({"lat": 90, "lon": 180, "tz": ["UTC"]}),
     J({"lat": 90, "lon": 180, "tz": {"@not": ["UTC"]}})},
    {CASE("boolean-and-null"), J({"lat": 90, "lon": true, "tz": null}),
     J({"lat": 90, "lon": {"@not": {"@either": [true, 1]}}, "tz": {"@not": null}})},
    {CASE("wrong-types"), J({"lat": "38.5", "lon": 0, "tz": 5}),
     J({"lat": {"@not": {"@either": ["38.5", 38.5]}}, "lon": 0, "tz": {"@not": {"@either": [5, "5"]}}})},
};

SUITE("SESSION-1/3.5/bad-key-dropped-alone", .needs = CORE, CASES(bad_keys))
{
    const struct bad_key *row = case_row(t);
    say(t, "$word", nested(t, "location", row->location));
    expect_match(t, "a plugin reads the good keys only", await_call(t, "third.match")->frame,
                 nested(t, "data.session.location", row->read));
}
