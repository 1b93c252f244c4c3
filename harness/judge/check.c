/* Controls, and how any check's outcome enters the case's record. */
#include "judge/case.h"

Check *check_new(Case *t, const char *label, const char *expected, const Scope *scope,
                 const Selector *selector)
{
    Check *check = allocate(t, sizeof *check);
    *check = (Check){without_nonces(t, label), t->file,        t->line,
                     .expected = expected,     .scope = scope, .selector = selector};
    return check;
}

void conclude_control(Case *t, const Check *check, const char *seen, const Frame *frame)
{
    if (seen) {
        json_object_set_new(t->record, "blocked_by", finding_new(t, check, seen, frame));
        case_leave(t, "blocked", NULL);
    }
    t->has_control = true;
    trial_note_control(t, check, frame);
    json_t *controls = json_object_get(t->record, "controls"), *label;
    size_t index;
    json_array_foreach (controls, index, label)
        if (g_str_equal(json_string_value(label), check->label))
            return;
    json_array_append_new(controls, json_string(check->label));
}

void conclude_expectation(Case *t, const Check *check, const char *seen, const Frame *frame)
{
    if (!g_hash_table_add(t->labels, (void *)check->label))
        cannot_judge(t, "two expectations have the label \"%s\"", check->label);
    if (seen)
        json_array_append_new(json_object_get(t->record, "findings"), finding_new(t, check, seen, frame));
    else
        json_array_append_new(json_object_get(t->record, "held"), json_string(check->label));
    trial_note_expectation(t, check, !seen);
}

typedef void Conclude(Case *t, const Check *check, const char *seen, const Frame *frame);

static const Frame *check_presence(Case *t, Conclude *conclude, const char *label, const Scope *scope,
                                   const char *source)
{
    const Selector *selector = selector_parse(t, source, ENTRY_BUS);
    Check *check = check_new(t, label, selector->shown, scope, selector);
    check->claim = CLAIM_PRESENCE;
    const Frame *frame = scope_await(t, scope, selector, 1);
    conclude(t, check, frame->missing ? "missing" : NULL, NULL);
    return frame;
}

/* A frame that never came matches no pattern, not even one that asks for absences only. */
static void check_pattern(Case *t, Conclude *conclude, const char *label, const Frame *frame,
                          const json_t *value, const char *source)
{
    const json_t *pattern = parse_pattern(t, source);
    const char *seen = frame && frame->missing   ? "missing"
                       : frame && !frame->strict ? "not JSON"
                                                 : case_own(t, pattern_differences(pattern, value), g_free);
    Check *check = check_new(t, label, dump(t, pattern), NULL, NULL);
    check->claim = CLAIM_PATTERN;
    check->frame = frame;
    check->value = value;
    check->pattern = pattern;
    conclude(t, check, seen, frame);
}

static void conclude_presence(Case *t, const Check *check, const char *seen, const Frame *frame)
{
    t->has_presence = true;
    conclude_expectation(t, check, seen, frame);
}

const Frame *given(Case *t, const char *label, const Scope *scope, const char *selector)
{
    return check_presence(t, conclude_control, label, scope, selector);
}

const Frame *expect(Case *t, const char *label, const Scope *scope, const char *selector)
{
    return check_presence(t, conclude_presence, label, scope, selector);
}

void given_match(Case *t, const char *label, const Frame *frame, const char *pattern)
{
    check_pattern(t, conclude_control, label, frame, frame->json, pattern);
}

void expect_match(Case *t, const char *label, const Frame *frame, const char *pattern)
{
    check_pattern(t, conclude_presence, label, frame, frame->json, pattern);
}

void given_value(Case *t, const char *label, const json_t *value, const char *pattern)
{
    check_pattern(t, conclude_control, label, NULL, value, pattern);
}

/* A value alone does not show that anything happened: it may be absent because its frame is. */
void expect_value(Case *t, const char *label, const json_t *value, const char *pattern)
{
    check_pattern(t, conclude_expectation, label, NULL, value, pattern);
}

void given_that(Case *t, const char *label, bool holds, const char *seen)
{
    conclude_control(t, check_new(t, label, label, NULL, NULL), holds ? NULL : seen ?: "no", NULL);
}

void expect_that(Case *t, const char *label, bool holds, const char *seen)
{
    conclude_expectation(t, check_new(t, label, label, NULL, NULL), holds ? NULL : seen ?: "no", NULL);
}

void expect_order(Case *t, const char *label, const Frame *earlier, const Frame *later)
{
    const char *seen = earlier->missing || later->missing ? "missing"
                       : earlier->seq >= later->seq       ? "reversed"
                                                          : NULL;
    const char *expected = text(t, "%s, then %s", earlier->type, later->type);
    Check *check = check_new(t, label, expected, NULL, NULL);
    check->claim = CLAIM_ORDER;
    check->frame = earlier;
    conclude_presence(t, check, seen, later);
}

void expect_none_before(Case *t, const char *label, const Scope *scope, const char *selector,
                        const Frame *frame)
{
    const Selector *forbidden = selector_parse(t, selector, ENTRY_BUS);
    view_read(t, scope, forbidden, label);
    const Frame *first = frame_of(t, scope_next(t, scope, forbidden, &(size_t){0}));
    const char *seen = frame->missing                               ? "missing"
                       : !first->missing && first->seq < frame->seq ? "too early"
                                                                    : NULL;
    const char *expected = text(t, "no %s before %s", forbidden->shown, frame->type);
    Check *check = check_new(t, label, expected, NULL, NULL);
    check->claim = CLAIM_ABSENCE;
    conclude_expectation(t, check, seen, first);
}
