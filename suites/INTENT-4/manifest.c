#include "INTENT-4/manifest.h"

#include <stdlib.h>
#include <string.h>

/* Findings carry the suite's line, not this file's. */
#undef given
#undef given_text
#undef expect_text

void register_any(Case *t, const char *topic, const char *intent, const char *lang, const char *session_id)
{
    const char *fields = phrase_fields(t, topic, intent, "$word_any $word_other");
    announce(t, topic, intent, merged(t, fields, fill(t, J({"lang": $1}), lang)), session_id);
}

void register_four_ways(Case *t)
{
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_KEYWORD, "$skill:go", "de-DE", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "de-DE", NULL);
    given_entries(t, "go en-us keyword default, go en-us template default, "
                     "go de-de keyword default, go de-de template default");
}

const Frame *query_manifest(Case *t, const char *topic, const char *filters)
{
    /* The asker's own session must not act as a filter. */
    Scope *query = emit(t, topic, filters, J({"session": {"session_id": "$session_asker"}}));
    return given(t, "the manifest answers", query, text(t, "%s.response", topic));
}

const char *listing_of(Case *t, const json_t *entries)
{
    const char *listing = "";
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_autofree char *lang = g_ascii_strdown(json_text_at(entry, "lang") ?: "?", -1);
        listing =
            text(t, "%s%s%s %s %s %s%s", listing, i ? ", " : "", json_text_at(entry, "intent_name") ?: "?",
                 lang, json_text_at(entry, "method") ?: "?", json_text_at(entry, "session_id") ?: "?",
                 json_is_false(json_at(entry, "enabled")) ? " off" : "");
    }
    return listing;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

const char *sorted_listing(Case *t, const char *listing)
{
    g_auto(GStrv) entries = g_strsplit(expand(t, listing), ", ", -1);
    qsort((void *)entries, g_strv_length(entries), sizeof *entries, compare_entries);
    g_autofree char *joined = g_strjoinv(", ", entries);
    return text(t, "%s", *joined ? joined : "nothing");
}

static const char *list_now(Case *t, const char *filters)
{
    const json_t *entries = json_at(query_manifest(t, LIST, filters)->data, "intents");
    return json_is_array(entries) ? sorted_listing(t, listing_of(t, entries)) : "no array of intents";
}

/* Core handles messages on parallel threads, so a wrong listing counts only once it has settled. */
static const char *settled_listing(Case *t, const char *filters, const char *wanted)
{
    const char *seen = list_now(t, filters);
    if (g_str_equal(seen, wanted))
        return seen;
    let_stack_finish(t);
    return list_now(t, filters);
}

void(given_entries)(Case *t, const char *wanted)
{
    wanted = sorted_listing(t, wanted);
    given_text(t, "the manifest lists what was sent", settled_listing(t, J({"skill_id": "$skill"}), wanted),
               wanted);
}

void(expect_filtered)(Case *t, const char *label, const char *filters, const char *wanted)
{
    wanted = sorted_listing(t, wanted);
    expect_text(t, label, settled_listing(t, filters, wanted), wanted);
}

void(expect_entries)(Case *t, const char *label, const char *wanted)
{
    (expect_filtered)(t, label, J({"skill_id": "$skill"}), wanted);
}
