/* What a deployer owes, judged on the shipped configuration with `--config` over it. */
#include "PIPELINE-1/rounds.h"
#include "support/fallback.h"
#include "support/registrations.h"
#include "support/shipped.h"

/* What holds where nothing is configured: §4.4's bound, the polls' window, and the plugin's own ceiling. */
#define USUAL_BOUND_SECONDS 10.0
#define POLL_WINDOW_SECONDS 0.5
#define QUERY_CEILING_SECONDS 4.0

#define QUERY_PLUGIN "ovos-common-query-pipeline-plugin"

static double seconds_or(const json_t *setting, double otherwise)
{
    return json_is_number(setting) ? json_number_value(setting) : otherwise;
}

static void expect_bound_covers(Case *t, const char *plugin, double ceiling)
{
    double bound = seconds_or(shipped_setting(t, text(t, "intents.%s.match_timeout", plugin)),
                              seconds_or(shipped_setting(t, "intents.match_timeout"), USUAL_BOUND_SECONDS));
    expect_text(t, plugin, bound < ceiling ? "a shorter bound" : "long enough", "long enough");
}

SUITE("PIPELINE-1/4.4/bound-above-collection-window", .needs = CORE, .packages = QUERY_PLUGIN)
{
    const json_t *ceiling = shipped_setting(t, "intents." QUERY_PLUGIN ".max_response_wait");
    expect_bound_covers(t, QUERY_PLUGIN, seconds_or(ceiling, QUERY_CEILING_SECONDS));
}

SUITE("PIPELINE-1/4.5/bound-above-the-window", .needs = CORE)
{
    expect_bound_covers(t, STOP_PLUGIN, POLL_WINDOW_SECONDS);
    expect_bound_covers(t, CONVERSE_PLUGIN, POLL_WINDOW_SECONDS);
    expect_bound_covers(t, FALLBACK_PLUGIN, POLL_WINDOW_SECONDS);
}

#define TRAINING_SECONDS 10.0
/* These have other work, and some would keep each question waiting for seconds. */
#define NO_MATCHERS "-(stop|converse|fallback|common-query|ocp|persona)-"

/* Loading is all that is asked, so the plugins that the deployment does not deny are tried in any order. */
static json_t *undenied_plugins(Case *t)
{
    const json_t *denied = shipped_setting(t, "intents.blacklisted_pipelines");
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    Call *inside_core = given_call(t, "first.match");
    const json_t *names = run_python(t, inside_core, fill(t, PY(
        from importlib.metadata import entry_points;
        sorted(set(entry_points(group="opm.pipeline").names) - set($1 or []))), denied ?: json_null()));
    dismiss(t, inside_core);
    await_frame(t, turn, END_MARKER);
    json_t *plugins = parse(t, J([]));
    EACH_ITEM (name, names)
        if (!g_regex_match_simple(NO_MATCHERS, json_string_value(name), 0, 0))
            json_array_append(plugins, name);
    return plugins;
}

SUITE("PIPELINE-1/11/a-matcher-is-loaded", .needs = CORE)
{
    const char *session = fill(t, J({"lang": "en-US", "pipeline": $1}), undenied_plugins(t));
    const char *words = "$word2 $word3 $word4";
    register_template(t, "$skill:go", phrase_fields(t, REGISTER_TEMPLATE, "$skill:go", words));
    register_keyword(t, "$skill:also", phrase_fields(t, REGISTER_KEYWORD, "$skill:also", words));
    bool taken = false;
    for (double deadline = now() + TRAINING_SECONDS; !taken && now() < deadline;) {
        let_stack_react(t);
        taken = matches(t, ask_for_intent(t, words, session)->data, J({"intent": {"skill_id": "$skill"}}));
    }
    expect_text(t, "a plugin takes a skill's registration", taken ? "one does" : "none does", "one does");
}
