/* What no spec says and every user expects: a plugin loads, does its work, and shuts down. */
#include "subjects/exceptions.h"
#include "subjects/plugin-faults.h"
#include "subjects/plugin-visit.h"

#define RESULT "its result is of use"

/* With no fault of the plugin's to show, it is not accused. */
G_GNUC_NORETURN static void explain_why_not_loaded(Case *t, const json_t *account)
{
    const Kind *kind = case_row(t);
    const json_t *facts = json_at(account, "loading.facts");
    if (!json_is_true(json_at(account, "ready")))
        cannot_judge(t, "%s did not start, and nothing points to the plugin; its log may say why",
                     kind->service);
    if (fact_of(facts, "returned", "import") && !json_at(account, "class"))
        absent(t, "its entry point is not a class, so its calls cannot be followed");
    if (kind_is(kind, PHAL_PLUGIN) && json_at(account, "class"))
        absent(t, "PHAL leaves it out: its validator finds no device for it, or --config does not enable it");
    if (kind_is(kind, TOOLBOX) && !fact_of(facts, "found", NULL))
        absent(t,
               "nothing in PHAL loads toolboxes; `ovos-conform lock ovos-phal-plugin-tools` adds their host");
    cannot_judge(t, "%s started without it; does --config name another plugin, or turn this one off?",
                 kind->service);
}

SUITE("PLUGIN/1/loads", ANY_KIND)
{
    const json_t *account = visit_account(t);
    if (!judge_stage(t, account, "loading", NULL))
        return;
    if (!json_is_true(json_at(account, "loaded")))
        explain_why_not_loaded(t, account);
    judge_part(t, NULL, "it raises nothing", NULL);
    judge_part(t, NULL, "its service goes on", NULL);
}

static size_t count_results(Case *t, const json_t *facts, const char *pattern)
{
    const Kind *kind = case_row(t);
    size_t count = 0;
    EACH_ITEM (call, facts)
        count += field_is(call, "kind", "returned") && field_is(call, "method", kind->method) &&
                 matches(t, call, pattern);
    return count;
}

/* A hum is neither speech nor a word, so only silence has a right answer. */
static void judge_silence(Case *t, const json_t *account, const json_t *call)
{
    const json_t *facts = json_at(account, "working.facts");
    const char *yes = J({"value": {"@either": [true, 1]}});
    if (kind_is(case_row(t), VAD_PLUGIN))
        judge_part(t, NULL, "silence is silence",
                   count_results(t, facts, merged(t, yes, J({"given": [{"silent": true}]})))
                       ? NULL
                       : defect_at(t, account, call, "is_silence is false for every chunk of zeros", "True"));
    if (kind_is(case_row(t), WAKE_WORD_PLUGIN))
        judge_part(
            t, NULL, "silence does not wake it",
            matches(t, call, yes)
                ? defect_at(t, account, call, "found_wake_word is true after a chunk of zeros", "False")
                : NULL);
}

/* A plugin may catch its own failure to reach a server or a program, and go on as if it had worked. */
static const char *want_behind_success(Case *t, const json_t *account)
{
    const Kind *kind = case_row(t);
    const json_t *facts = json_at(account, "working.facts");
    bool shows_work = kind_is(kind, TTS_PLUGIN) || kind_is(kind, TOOLBOX) ||
                      (kind_is(kind, STT_PLUGIN) &&
                       count_results(t, facts, J({"value": {"@first": ["@text", "@number"]}})));
    bool is_backend = kind >= &plugin_kinds[AUDIO_BACKEND] && kind <= &plugin_kinds[WEB_BACKEND];
    const json_t *caught = fact_of(facts, "caught", NULL);
    const char *sought = is_backend || caught || fact_of(facts, "connection", NULL)
                             ? sought_in_vain(t, account, "working")
                             : NULL;
    if (shows_work || sought || !caught)
        return shows_work ? NULL : sought;
    return text(t, "it caught and logged a %s, so it may not have done its work", field(caught, "type"));
}

static void refuse_users_mistake(Case *t, const json_t *account)
{
    EACH_ITEM (exception, plugins_exceptions(t, account, json_at(account, "working.facts")))
        if (g_str_has_prefix(field(exception, "text"), "Tool input validation failed"))
            cannot_judge(t, "the tool does not take the args of conform.tool");
}

SUITE("PLUGIN/2/serves", ANY_KIND)
{
    const Kind *kind = case_row(t);
    const json_t *account = loaded_plugin(t), *facts = json_at(account, "working.facts");
    const json_t *call = fact_of(facts, "returned", kind->method), *bad = call_with_bad_result(t, account);
    refuse_users_mistake(t, account);
    const char *want = !bad ? NULL
                            : sought_in_vain(t, account, "working")
                                  ?: fact_of(facts, "program", NULL) ? "a program that it ran gave no result here" : NULL;
    /* A transformer's result has a row of the spec's. */
    if (want)
        skip_part(t, NULL, want);
    else if (bad && !kind_is_transformer(kind))
        judge_part(t, NULL, RESULT, bad_result(t, account, bad));
    if (!judge_stage(t, account, "working", bad) || want)
        return;
    if (bad && kind_is_transformer(kind))
        absent(t, "its result is of no use; TRANSFORM-1/9/output-shape says why");
    if (bad)
        return;
    if (json_at(account, "no_work") || (want = want_behind_success(t, account)))
        absent(t, want ?: field(account, "no_work"));
    if (json_at(account, "working.exit"))
        cannot_judge(t, "%s ended, and nothing points to the plugin; its log may say why", kind->service);
    const json_t *loading_track = fact_of(facts, "returned", "load_track");
    if (!call && loading_track && (want = sought_in_vain(t, account, "working")))
        absent(t, want);
    if (!call && !loading_track)
        cannot_judge(t, "%s never called its %s; its log may say why", kind->service, kind->method);
    judge_part(t, NULL, "it raises nothing", NULL);
    judge_part(t, NULL, RESULT,
               call ? NULL
                    : defect_at(t, account, loading_track,
                                "load_track reports no loaded media, so play is never called",
                                "the media state LOADED_MEDIA"));
    if (call)
        judge_silence(t, account, call);
}

SUITE("PLUGIN/3/shuts-down", ANY_KIND)
{
    const json_t *account = loaded_plugin(t);
    if (!json_at(account, "closing"))
        absent(t, "its service hung or ended before that; PLUGIN/2/serves says why");
    bool quiet = judge_stage(t, account, "closing", NULL);
    EACH_ITEM (stack, json_at(account, "threads")) {
        Defect *defect = defect_at(t, account, NULL, "a thread that is no daemon is still at work", "none");
        place_defect(t, account, stack, defect);
        defect->said = NULL;
        judge_part(t, NULL, "it lets the process end", defect);
    }
    if (!quiet)
        return;
    given_value(t, "its threads were looked at", json_at(account, "threads"), J("@array"));
    judge_part(t, NULL, "it raises nothing", NULL);
    judge_part(t, NULL, "it lets the process end", NULL);
}
