/* What an audited case reads: the evidence, as its faults leave it. */
#include "audit/private.h"

/* A check's own look is known by its label; any other by what it is of, and by the check before it. A suite
 * that polls makes one look, however often it asks. */
static Look *note_look(Audit *audit, Case *t, const Query *query, const GPtrArray *entries)
{
    const Selector *selector = query->selector;
    g_autofree char *topics = selector ? g_strjoinv("|", selector->topics) : NULL;
    const char *shown = intern(without_nonces(
        t, selector ? text(t, "%s %s", entry_kind_name(selector->kind), topics) : query->name));
    bool own = query->check && !query->check->control;
    const char *stem =
        own ? text(t, "for %s\n", query->check->label) : text(t, "%s\n%s\n", audit->last_check, shown);
    Look *look = NULL;
    int ordinal = 0;
    EACH_OF (Look, earlier, audit->looks) {
        if (!g_str_has_prefix(earlier->key, stem))
            continue;
        ordinal++;
        if (selector && query->scope && earlier->query.scope == query->scope &&
            g_str_equal(earlier->query.selector->shown, selector->shown))
            look = earlier;
    }
    if (!look) {
        look = allocate(t, sizeof *look);
        *look = (Look){intern(text(t, "%s%d", stem, ordinal)), shown, *query, case_list_new(t)};
        g_ptr_array_add(audit->looks, look);
    }
    EACH_OF (void, entry, entries)
        if (entry_index >= look->entries->len)
            g_ptr_array_add(look->entries, entry);
    return look;
}

/* These three concern only the expectation's own look. */
static void change_list(Case *t, Challenge *challenge, Effect effect, const Look *look, GPtrArray *entries)
{
    const Entry *extra = effect == EFFECT_INJECT ? entry_made_up(t, &look->query) : NULL;
    challenge->landed |= effect == EFFECT_INJECT ? extra != NULL : entries->len > 0;
    if (extra || (effect == EFFECT_DUPLICATE && entries->len))
        g_ptr_array_insert(entries, 0, (void *)extra ?: entries->pdata[0]);
    else if (effect == EFFECT_DROP && entries->len)
        g_ptr_array_remove_range(entries, 0, next_alteration(challenge)->nth == EVERY ? entries->len : 1);
    else if (effect == EFFECT_DELAY && entries->len)
        g_ptr_array_add(entries, g_ptr_array_steal_index(entries, 0));
}

/* An entry that was changed stays so in later looks, and in what another fault makes of it. */
static void change_entries(Case *t, Challenge *challenge, const Look *look, GPtrArray *entries,
                           const GPtrArray *true_entries)
{
    const Alteration *alteration = next_alteration(challenge);
    if (!challenge->shown)
        challenge->shown = case_own(t, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    EACH_OF (const Entry, truth, true_entries) {
        bool struck = alteration->key == look->key && alteration->nth == (int)truth_index;
        if (struck && !g_hash_table_contains(challenge->shown, truth)) {
            const Entry *entry = entries->pdata[truth_index];
            entry = alteration->effect == EFFECT_DROP ? NULL
                    : alteration->effect == EFFECT_ALTER
                        ? entry_edited(t, entry ?: truth, alteration->edit)
                        : entry_delayed(t, entry ?: truth, look->query.scope);
            g_hash_table_insert(challenge->shown, (void *)truth, (void *)entry);
            challenge->landed = true;
        }
        if (g_hash_table_contains(challenge->shown, truth))
            entries->pdata[truth_index] = g_hash_table_lookup(challenge->shown, truth);
    }
}

static bool changes_entries(const Challenge *challenge)
{
    return challenge->claim == CLAIM_PATTERN || challenge->claim == CLAIM_EACH ||
           challenge->claim == CLAIM_ORDER;
}

static void on_read(Reader *reader, Case *t, const Query *query, GPtrArray *entries)
{
    Audit *audit = (Audit *)reader;
    const Look *look = note_look(audit, t, query, entries);
    if (audit->stage == STAGE_MUTED && (audit->judges_bus || !query->selector || !query->selector->echo))
        g_ptr_array_set_size(entries, 0);
    g_autoptr(GPtrArray) truth = g_ptr_array_copy(entries, NULL, NULL);
    EACH_OF (Challenge, challenge, audit->challenges)
        if (challenge->planted && !challenge->concluded && changes_entries(challenge))
            change_entries(t, challenge, look, entries, truth);
    while (g_ptr_array_remove(entries, NULL))
        continue;
    EACH_OF (Challenge, challenge, audit->challenges)
        if (challenge->planted && !changes_entries(challenge) && next_alteration(challenge)->key == look->key)
            change_list(t, challenge, next_alteration(challenge)->effect, look, entries);
}

/* An attempt that is not the clean one ends as soon as it has nothing more to show. */
static void on_concluded(Reader *reader, Case *t, const Check *check, bool held)
{
    Audit *audit = (Audit *)reader;
    audit->last_check = check->label;
    if (audit->stage == STAGE_CLEAN)
        topics_note_check(audit, t, check);
    if (check->control)
        return;
    if (audit->stage == STAGE_CLEAN && held)
        challenges_add(audit, t, check);
    bool done = audit->stage == STAGE_FAULTED || (audit->stage == STAGE_MUTED && !held);
    EACH_OF (Challenge, challenge, audit->challenges) {
        challenge->concluded |= g_str_equal(challenge->label, check->label);
        done &= challenge->concluded || !challenge->planted;
    }
    if (done) {
        g_ptr_array_set_size(t->deferred_checks, 0);
        case_leave(t, t->record->status, t->record->reason);
    }
}

static void on_ended(Reader *reader, Case *t)
{
    Audit *audit = (Audit *)reader;
    if (audit->stage != STAGE_CLEAN)
        return;
    topics_note_entries(audit, t);
    audit->judges_bus = true;
    EACH_OF (const Look, look, audit->looks)
        audit->judges_bus &= look->query.selector && look->query.selector->echo;
}

const Reader audit_hooks = {on_read, on_concluded, on_ended};
