#include "tests/support/lock_laws.h"

#include "base/version.h"
#include "pins/text.h"

char *lock_facts(const Lock *lock)
{
    GString *facts = g_string_new(lock->channel);
    for (unsigned i = 0; i < lock->overrides->len; i++)
        g_string_append_printf(facts, "\n%s", (char *)lock->overrides->pdata[i]);
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *e = lock->entries->pdata[i];
        const char *fields[] = {e->name, e->extras,   e->version, e->marker, e->hashes,
                                e->url,  e->revision, e->ref,     e->via};
        for (size_t k = 0; k < G_N_ELEMENTS(fields); k++)
            g_string_append_printf(facts, "%c%s", k ? '|' : '\n', fields[k] ?: "");
    }
    return g_string_free(facts, false);
}

static char *fault_in_refusal(const char *text, const GError *error)
{
    if (!error || error->code != EXIT_BAD_INPUT)
        return g_strdup("it is refused, but not as bad input");
    g_auto(GStrv) lines = g_regex_split_simple("\\r\\n?|\\n", text, G_REGEX_RAW, 0);
    g_autofree char *line = text_capture("^" LAW_LOCK ":([0-9]+): \\S", error->message);
    bool placed = line && g_ascii_string_to_unsigned(line, 10, 1, g_strv_length(lines), NULL, NULL);
    if (!placed && !g_str_has_prefix(error->message, LAW_LOCK ": pins "))
        return g_strdup_printf("the message names no line of the file: %s", error->message);
    return g_utf8_validate(error->message, -1, NULL) ? NULL : g_strdup("the message is not UTF-8");
}

static char *fault_in_entry(const Requirement *entry)
{
    if (!g_regex_match_simple("^[a-z0-9]+(-[a-z0-9]+)*$", entry->name, G_REGEX_RAW, 0))
        return g_strdup_printf("the name %s is not normalised", entry->name);
    if (!(entry->url ? text_is_commit(entry->revision) : version_valid(entry->version)))
        return g_strdup_printf("%s is not pinned", entry->name);
    if (entry->url && g_regex_match_simple("^https?://[^/]*@", entry->url, G_REGEX_RAW, 0))
        return g_strdup_printf("%s holds a login", entry->url);
    return NULL;
}

static char *fault_in_copy(const Lock *lock, const char *copy, const char *how)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Lock) again = lock_parse(copy, LAW_LOCK, &error);
    if (!again || !g_utf8_validate(copy, -1, NULL))
        return g_strdup_printf("%s, it is refused: %s", how, again ? "not UTF-8" : error->message);
    g_autofree char *facts = lock_facts(lock), *new_facts = lock_facts(again);
    g_autofree char *digest = lock_digest(lock), *new_digest = lock_digest(again);
    if (!g_str_equal(facts, new_facts) || !g_str_equal(digest, new_digest))
        return g_strdup_printf("%s, it says%s\nin place of%s", how, new_facts, facts);
    return NULL;
}

char *lock_broken_law(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Lock) lock = lock_parse(text, LAW_LOCK, &error);
    if (!lock)
        return fault_in_refusal(text, error);
    char *fault = NULL;
    for (unsigned i = 0; !fault && i < lock->entries->len; i++)
        fault = fault_in_entry(lock->entries->pdata[i]);
    g_autofree char *written = lock_text(lock), *windows = text_replace("\\r\\n?|\\n", text, "\r\n");
    return fault ?: fault_in_copy(lock, written, "written and read back") ?: fault_in_copy(lock, windows, "with CRLF");
}
