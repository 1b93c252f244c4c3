/* The faults that must overturn an expectation, worked out from what it claims. */
#include "audit/private.h"

#include "audit/example.h"

#define MOST_LOOKS 3
#define MOST_ALTERATIONS 16
#define MOST_ALTERATIONS_OF_A_SPOILER 3

static Challenge *add_challenge(Audit *audit, const Check *check, bool wants_frame)
{
    Challenge *challenge = g_new(Challenge, 1);
    *challenge = (Challenge){
        intern(check->label), check->file, check->line,
        check->claim,         wants_frame, .alterations = g_array_new(false, false, sizeof(Alteration))};
    g_ptr_array_add(audit->challenges, challenge);
    return challenge;
}

static void add_alteration(Challenge *challenge, const Look *look, Effect effect, int nth, const char *edit)
{
    Alteration alteration = {effect, look->key, look->shown, nth, edit, NULL};
    g_array_append_val(challenge->alterations, alteration);
}

/* The next attempt has another nonce, and other words. */
static const char *pattern_of(Case *t, const json_t *edit)
{
    g_autoptr(GString) template = g_string_new(dump(t, edit));
    EACH_MEMBER (name, value, t->names)
        if (json_is_string(value) && (name_is_word(name) || g_str_equal(name, "nonce")))
            g_string_replace(template, json_string_value(value), text(t, "${%s}", name), 0);
    return intern(template->str);
}

/* On a topic that the look does not take, the frame would merely be missed. */
static json_t *other_topic(Case *t, const Selector *selector, const Frame *frame)
{
    for (char **wanted = selector->topics; *wanted; wanted++)
        if (!g_str_equal(topic_example(t, *wanted), frame->type))
            return json_text(topic_example(t, *wanted));
    return NULL;
}

static void add_contradictions(Case *t, Challenge *challenge, const Look *look, int nth,
                               const json_t *pattern)
{
    const Frame *frame = frame_of(t, look->entries->pdata[nth]);
    EACH_ITEM (edit, case_own_json(t, pattern_contradictions(pattern, frame->json))) {
        bool retypes = field_is(edit, "path.0", "type") && look->query.selector;
        if (field_size(edit, "path") &&
            (!retypes ||
             json_object_set_new(edit, "value", other_topic(t, look->query.selector, frame)) == 0))
            add_alteration(challenge, look, EFFECT_ALTER, nth, pattern_of(t, edit));
    }
}

/* At each of the latest looks that gave the check's frame. The empty pattern asks only that it came. */
static void challenge_frame(Audit *audit, Case *t, const Check *check)
{
    bool any_will_do = json_is_object(check->pattern) && !json_object_size(check->pattern);
    Challenge *challenge = add_challenge(audit, check, !any_will_do);
    for (guint i = audit->looks->len, found = 0; i-- > 0 && found < MOST_LOOKS;) {
        const Look *look = audit->looks->pdata[i];
        EACH_OF (const Entry, entry, look->entries) {
            if (g_hash_table_lookup(t->frames, entry) != check->frame)
                continue;
            found++;
            if (check->pattern && !any_will_do)
                add_contradictions(t, challenge, look, (int)entry_index, check->pattern);
            else
                add_alteration(challenge, look, any_will_do ? EFFECT_DROP : EFFECT_DELAY, (int)entry_index,
                               NULL);
        }
    }
    guint most = t->plan.info.spoils ? MOST_ALTERATIONS_OF_A_SPOILER : MOST_ALTERATIONS;
    g_array_set_size(challenge->alterations, MIN(challenge->alterations->len, most));
}

static bool ends_on_its_first_topic(const Look *look)
{
    const Entry *first = look->entries->pdata[0], *last = look->entries->pdata[look->entries->len - 1];
    return g_str_equal(first->type, last->type);
}

/* The look is the check's own. */
static void challenge_list(Audit *audit, Case *t, const Check *check, const Look *look)
{
    Challenge *challenge = add_challenge(audit, check, check->claim != CLAIM_PRESENCE);
    if (check->claim == CLAIM_ABSENCE) {
        add_alteration(challenge, look, EFFECT_INJECT, 0, NULL);
    } else if (check->claim == CLAIM_PRESENCE) {
        add_alteration(challenge, look, EFFECT_DROP, EVERY, NULL);
    } else if (check->claim == CLAIM_EACH) {
        add_contradictions(t, challenge, look, 0, check->pattern);
    } else if (check->claim == CLAIM_SEQUENCE && !ends_on_its_first_topic(look)) {
        add_alteration(challenge, look, EFFECT_DELAY, 0, NULL);
    } else {
        add_alteration(challenge, look, EFFECT_DUPLICATE, 0, NULL);
        add_alteration(add_challenge(audit, check, false), look, EFFECT_DROP, 0, NULL);
    }
}

void challenges_add(Audit *audit, Case *t, const Check *check)
{
    if (check->claim == CLAIM_COMPUTED)
        json_array_append_new(audit->computed,
                              json_pack("{s:s, s:s, s:s, s:i}", "label", check->label, "kind", "computed",
                                        "file", check->file, "line", check->line));
    else if (check->claim == CLAIM_PATTERN || check->claim == CLAIM_ORDER)
        challenge_frame(audit, t, check);
    else
        challenge_list(audit, t, check, audit->looks->pdata[audit->looks->len - 1]);
}
