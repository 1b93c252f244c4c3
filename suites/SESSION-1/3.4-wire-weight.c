#include "support/producers.h"
#include "support/skill.h"

SUITE("SESSION-1/3.4/default-session-omitted", .needs = CORE | SKILLS)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    Scope *all = watch(t);
    run_python(t, host(t), PY(kept[$skill].speak("$nonce")));
    expect_session(t, "speech that a skill starts itself has no session",
                   given(t, "the skill speaks", all, as_spoken(t, all, SPEAK)), J("@absent"));
}

/* The session asks for none of these, so whatever is there can only be a default. */
SUITE("SESSION-1/3.4/default-overrides-omitted", CASES(producers))
{
    json_t *pattern = parse(t, all_fields_as(t, J("@empty"))), *type;
    const char *name;
    void *next;
    json_object_foreach_safe (pattern, next, name, type)
        if (!g_regex_match_simple("^(pipeline|site_id|blacklisted_[a-z]+|[a-z]+_transformers)$", name, 0, 0))
            json_object_del(pattern, name);
    expect_derived(t, "no override repeats a default", send_session(t, NULL), dump(t, pattern));
}

static const char *each_list_field(Case *t, const char *value)
{
    json_t *lists = copy(t, NULL), *example, *session = parse(t, full_session(t));
    const char *name;
    json_object_foreach (session, name, example)
        if (json_is_string(json_array_get(example, 0)))
            json_object_set(lists, name, parse(t, value));
    return dump(t, lists);
}

SUITE("SESSION-1/3.4/empty-lists-omitted", CASES(producers))
{
    expect_derived(t, "no override is an empty list", send_session(t, NULL),
                   each_list_field(t, J({"@not": []})));
}

SUITE("SESSION-1/3.4/empty-list-means-default", .profile = &configured_device)
{
    Turn *turn = say(t, "$word", each_list_field(t, "[]"));
    claim(t, expect_call(t, "the configured pipeline is used", "third.match"), "denied-by-config:go");
    expect(t, "the configured denylist turns a claim down", turn, "call second.match");
    finish_turn(t, turn);
}

SUITE("SESSION-1/3.4/heavy-session-tolerated", .needs = CORE)
{
    json_t *session =
        parse(t, J({"lang": "en-US", "pipeline": ["third", "second"], "blacklisted_skills": []}));
    for (int i = 0; i < 100; i++)
        json_array_append_new(json_object_get(session, "blacklisted_skills"), json_sprintf("s%01000d", i));
    Turn *turn = say(t, "$word", dump(t, session));
    claim(t, expect_call(t, "a plugin is asked", "third.match"), "$skill:go");
    expect_session(t, "100 kB of session come back whole", finish_turn(t, turn), dump(t, session));
}
