/* An injected frame overturns even an absence whose topic is misspelt. So a clean attempt also notes which
 * topics it forbids, and which it saw or asked for: the audit lists those that are only ever forbidden. */
#include "judge/trial.h"

/* The case's own names become `*`, so that another case's frames can vouch for the topic. */
static const char *general(Case *t, EntryKind kind, const char *topic)
{
    g_autoptr(GRegex) own = g_regex_new("\\$[a-z0-9_]+(:.*)?", 0, 0, NULL);
    g_autofree char *starred = g_regex_replace_literal(own, without_nonces(t, topic), -1, 0, "*", 0, NULL);
    return text(t, "%s %s", entry_kind_name(kind), starred);
}

/* `marked`: it bears a tag or a nonce, without which a case that shares its stack cannot see it. */
static void note_topic(Case *t, EntryKind kind, const char *topic, bool marked)
{
    const char *key = general(t, kind, topic);
    if (marked || !json_object_get(t->trial->topics, key))
        json_object_set_new(t->trial->topics, key, json_boolean(marked));
}

static bool needs_mark(const Case *t, const Scope *scope)
{
    return !t->info.alone && (!scope || scope->kind != SCOPE_STACK);
}

void topics_note_check(Case *t, const Check *check)
{
    if (!check->selector || check->claim == CLAIM_ABSENCE)
        return;
    for (char **topic = check->selector->topics; *topic; topic++)
        if (!strchr(*topic, '*'))
            note_topic(t, check->selector->kind, *topic, needs_mark(t, check->scope));
}

void topics_note_absence(Case *t, const Check *check, const Reading *reading)
{
    for (char **topic = reading->selector ? reading->selector->topics : NULL; topic && *topic; topic++)
        json_array_append_new(t->trial->absences, json_pack("{s:s, s:b, s:s, s:i}", "topic",
                                                            general(t, reading->selector->kind, *topic),
                                                            "marked", needs_mark(t, reading->scope), "file",
                                                            check->file, "line", check->line));
}

void topics_note_entries(Case *t)
{
    const Entry *entry;
    for (size_t seq = t->first_seq; (entry = transcript_at(t->transcript, seq)); seq++)
        if (entry_is_own(t, entry) || g_hash_table_contains(t->frames, entry))
            note_topic(t, entry->kind, entry->type, entry->tag || entry_mentions(entry, t->nonce));
}
