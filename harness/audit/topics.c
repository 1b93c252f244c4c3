/* An injected frame overturns even an absence whose topic is misspelt. So a clean attempt also notes which
 * topics it forbids, and which it saw or asked for: the audit lists those that are only ever forbidden. */
#include "audit/private.h"

/* The case's own names become `*`, so that another case's frames can vouch for the topic. */
static const char *general(Case *t, EntryKind kind, const char *topic)
{
    g_autoptr(GRegex) own = g_regex_new("\\$[a-z0-9_]+(:.*)?", 0, 0, NULL);
    g_autofree char *starred = g_regex_replace_literal(own, without_nonces(t, topic), -1, 0, "*", 0, NULL);
    return text(t, "%s %s", entry_kind_name(kind), starred);
}

/* `marked`: it bears a tag or a nonce, without which a case that shares its stack cannot see it. */
static void note_topic(Audit *audit, Case *t, EntryKind kind, const char *topic, bool marked)
{
    const char *key = general(t, kind, topic);
    if (marked || !json_object_get(audit->topics, key))
        json_object_set_new(audit->topics, key, json_boolean(marked));
}

static bool needs_mark(const Case *t, const Scope *scope)
{
    return !t->plan.info.alone && (!scope || scope->kind != SCOPE_STACK);
}

void topics_note_check(Audit *audit, Case *t, const Check *check)
{
    for (char **topic = check->selector ? check->selector->topics : NULL; topic && *topic; topic++) {
        EntryKind kind = check->selector->kind;
        if (check->claim == CLAIM_ABSENCE)
            json_array_append_new(audit->absences,
                                  json_pack("{s:s, s:b, s:s, s:i}", "topic", general(t, kind, *topic),
                                            "marked", needs_mark(t, check->scope), "file", check->file,
                                            "line", check->line));
        else if (!strchr(*topic, '*'))
            note_topic(audit, t, kind, *topic, needs_mark(t, check->scope));
    }
}

void topics_note_entries(Audit *audit, Case *t)
{
    const Entry *entry;
    for (size_t seq = t->first_seq; (entry = transcript_at(t->transcript, seq)); seq++)
        if (entry_is_own(t, entry) || g_hash_table_contains(t->frames, entry))
            note_topic(audit, t, entry->kind, entry->type, entry->tag || entry_mentions(entry, t->nonce));
}
