/* Expectations about all the frames of a scope, which can be judged only once no more are coming. */
#include "judge/reader.h"

#include <string.h>

typedef struct Deferred Deferred;

struct Deferred {
    const Check *check;
    /* Gives what was seen, or NULL if it held; and may name the offending frame. */
    const char *(*judge)(Case *t, const Deferred *self, const Frame *const *found, const Frame **offender);
    Claim claim;
    size_t count;
    const json_t *pattern;
    const char *topics;
};

static const Frame *defer_check(Case *t, const char *label, const char *wanted, const Scope *scope,
                                const char *source, Deferred deferred)
{
    const Selector *selector = selector_parse(t, source, ENTRY_BUS);
    deferred.check = check_new(t, (Check){label, .claim = deferred.count ? deferred.claim : CLAIM_ABSENCE,
                                          text(t, "%s: %s", selector->shown, wanted), scope, selector,
                                          .pattern = deferred.pattern});
    g_ptr_array_add(t->deferred_checks, case_own(t, g_memdup2(&deferred, sizeof deferred), g_free));
    return deferred.count ? scope_await(t, scope, selector, deferred.count, NULL) : frame_of(t, NULL);
}

bool deferred_checks_are_open(const Case *t)
{
    EACH_OF (const Deferred, deferred, t->deferred_checks)
        if (deferred->check->scope->to == SIZE_MAX)
            return true;
    return false;
}

void judge_deferred_checks(Case *t, bool cut_short)
{
    while (t->deferred_checks->len) {
        const Deferred *deferred = g_ptr_array_steal_index(t->deferred_checks, 0);
        const Check *check = deferred->check;
        const Frame *offender = NULL;
        const Frame *const *found = read_frames(t, (Query){check->scope, check->selector, .check = check});
        const char *seen = deferred->judge(t, deferred, found, &offender);
        if (seen || !cut_short)
            conclude(t, check, seen, offender);
    }
}

static const char *judge_count(Case *t, const Deferred *self, const Frame *const *found,
                               const Frame **offender)
{
    size_t count = g_strv_length((char **)found);
    if (count > self->count)
        *offender = found[self->count];
    return count == self->count ? NULL : count ? text(t, "%zu", count) : "missing";
}

const Frame *expect_count(Case *t, const char *label, const Scope *scope, const char *selector, size_t count)
{
    const char *wanted = count ? text(t, "exactly %zu", count) : "none";
    return defer_check(t, label, wanted, scope, selector,
                       (Deferred){.judge = judge_count, .claim = CLAIM_COUNT, .count = count});
}

const Frame *expect_one(Case *t, const char *label, const Scope *scope, const char *selector)
{
    return expect_count(t, label, scope, selector, 1);
}

void expect_none(Case *t, const char *label, const Scope *scope, const char *selector)
{
    expect_count(t, label, scope, selector, 0);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Each kind of fault is named once, in a fixed order, however many frames have it. */
static const char *judge_each(Case *t, const Deferred *self, const Frame *const *found,
                              const Frame **offender)
{
    g_autoptr(GPtrArray) faults = g_ptr_array_new();
    EACH_FRAME (frame, found) {
        g_autofree char *differences = pattern_differences(self->pattern, frame->json);
        if (!differences)
            continue;
        *offender = *offender ?: frame;
        const char *fault = without_nonces(t, text(t, "%s: %s", frame->type, differences));
        if (!g_ptr_array_find_with_equal_func(faults, fault, g_str_equal, NULL))
            g_ptr_array_add(faults, (void *)fault);
    }
    if (!faults->len)
        return *found ? NULL : "missing";
    g_ptr_array_sort(faults, compare_texts);
    g_ptr_array_add(faults, NULL);
    return case_own(t, g_strjoinv(" | ", (char **)faults->pdata), g_free);
}

void expect_each(Case *t, const char *label, const Scope *scope, const char *selector, const char *pattern)
{
    const json_t *parsed = parse_pattern(t, pattern);
    defer_check(t, label, text(t, "each %s", dump(t, parsed)), scope, selector,
                (Deferred){.judge = judge_each, .claim = CLAIM_EACH, .count = 1, .pattern = parsed});
}

static const char *judge_sequence(Case *t, const Deferred *self, const Frame *const *found,
                                  G_GNUC_UNUSED const Frame **offender)
{
    const char *topics = *found ? "" : "missing";
    EACH_FRAME (frame, found)
        topics = text(t, "%s%s%s", topics, *topics ? " " : "", frame->type);
    return g_str_equal(topics, self->topics) ? NULL : topics;
}

void expect_sequence(Case *t, const char *label, const Scope *scope, const char *selector, const char *topics)
{
    Deferred deferred = {
        .judge = judge_sequence, .claim = CLAIM_SEQUENCE, .count = 1, .topics = expand(t, topics)};
    for (const char *at = deferred.topics; *at; at++)
        deferred.count += *at == ' ';
    defer_check(t, label, deferred.topics, scope, selector, deferred);
}
