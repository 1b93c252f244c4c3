/* Controls, and how any check's outcome enters the case's record. */
#include "judge/reader.h"

Check *check_new(Case *t, Check model)
{
    model.label = without_nonces(t, model.label);
    model.file = t->file;
    model.line = t->line;
    return case_own(t, g_memdup2(&model, sizeof model), g_free);
}

void conclude(Case *t, const Check *check, const char *seen, const Frame *frame)
{
    Record *record = t->record;
    GPtrArray *held = check->control ? record->controls : record->held;
    if (check->control && seen) {
        record_block(record, finding_new(t, check, seen, frame));
        case_leave(t, STATUS_BLOCKED, NULL);
    }
    if (!check->control && (labels_have(held, check->label) || record_finding(record, check->label)))
        cannot_judge(t, "two expectations have the label \"%s\"", check->label);
    /* A computed value alone does not show that anything happened: it may be absent because its frame is. */
    t->has_presence |= check->claim != CLAIM_COMPUTED && check->claim != CLAIM_ABSENCE;
    if (!check->control && check->claim != CLAIM_PRESENCE)
        note_names_sought(t, check->expected);
    if (seen)
        record_add_finding(record, finding_new(t, check, seen, frame));
    else if (!labels_have(held, check->label))
        g_ptr_array_add(held, (void *)record_keep(record, check->label));
    if (t->reader)
        t->reader->concluded(t->reader, t, check, !seen);
}

static const Frame *check_presence(Case *t, bool control, const char *label, const Scope *scope,
                                   const char *source)
{
    const Selector *selector = selector_parse(t, source, ENTRY_BUS);
    Check *check =
        check_new(t, (Check){label, .control = control, CLAIM_PRESENCE, selector->shown, scope, selector});
    const Frame *frame = scope_await(t, scope, selector, 1, check);
    conclude(t, check, frame->missing ? "missing" : NULL, NULL);
    return frame;
}

/* A frame that never came matches no pattern, not even one that asks for absences only. */
static void check_pattern(Case *t, bool control, const char *label, const Frame *frame, const json_t *value,
                          const char *source)
{
    const json_t *pattern = parse_pattern(t, source);
    const char *seen = frame && frame->missing   ? "missing"
                       : frame && !frame->strict ? "not JSON"
                                                 : case_own(t, pattern_differences(pattern, value), g_free);
    Check *check = check_new(t, (Check){label, .control = control, frame ? CLAIM_PATTERN : CLAIM_COMPUTED,
                                        dump(t, pattern), .frame = frame, pattern});
    conclude(t, check, seen, frame);
}

const Frame *given(Case *t, const char *label, const Scope *scope, const char *selector)
{
    return check_presence(t, true, label, scope, selector);
}

const Frame *expect(Case *t, const char *label, const Scope *scope, const char *selector)
{
    return check_presence(t, false, label, scope, selector);
}

void given_match(Case *t, const char *label, const Frame *frame, const char *pattern)
{
    check_pattern(t, true, label, frame, frame->json, pattern);
}

void expect_match(Case *t, const char *label, const Frame *frame, const char *pattern)
{
    check_pattern(t, false, label, frame, frame->json, pattern);
}

void given_value(Case *t, const char *label, const json_t *value, const char *pattern)
{
    check_pattern(t, true, label, NULL, value, pattern);
}

void expect_value(Case *t, const char *label, const json_t *value, const char *pattern)
{
    check_pattern(t, false, label, NULL, value, pattern);
}

static void check_text(Case *t, bool control, const char *label, const char *seen, const char *expected)
{
    expected = expected ? expand(t, expected) : NULL;
    conclude(t, check_new(t, (Check){label, .control = control, .expected = expected ?: "none"}),
             g_strcmp0(seen, expected) == 0 ? NULL : seen ?: "none", NULL);
}

void given_text(Case *t, const char *label, const char *seen, const char *expected)
{
    check_text(t, true, label, seen, expected);
}

void expect_text(Case *t, const char *label, const char *seen, const char *expected)
{
    check_text(t, false, label, seen, expected);
}

/* Frames that take different ways to the harness can overtake each other. */
static bool comes_before(Case *t, const Frame *a, const Frame *b)
{
    if (a->kind != b->kind || !g_str_equal(a->sender, b->sender))
        cannot_judge(t, "%s %s from %s and %s %s from %s have no sure order", entry_kind_name(a->kind),
                     a->type, a->sender, entry_kind_name(b->kind), b->type, b->sender);
    return a->seq < b->seq;
}

void expect_order(Case *t, const char *label, const Frame *earlier, const Frame *later)
{
    const char *seen = earlier->missing || later->missing ? "missing"
                       : comes_before(t, earlier, later)  ? NULL
                                                          : "reversed";
    const char *expected = text(t, "%s, then %s", earlier->type, later->type);
    conclude(t, check_new(t, (Check){label, .claim = CLAIM_ORDER, expected, .frame = earlier}), seen, later);
}

static const Frame *first_forbidden(Case *t, Check *check, const char *selector, const char *until)
{
    check->selector = selector_parse(t, selector, ENTRY_BUS);
    check->expected = text(t, "no %s %s", check->selector->shown, until);
    return *read_frames(t, (Query){check->scope, check->selector, .check = check, true}) ?: frame_of(t, NULL);
}

void expect_none_before(Case *t, const char *label, const Scope *scope, const char *selector,
                        const Frame *frame)
{
    Check *check = check_new(t, (Check){label, .claim = CLAIM_ABSENCE, .scope = scope, .frame = frame});
    const Frame *first = first_forbidden(t, check, selector, text(t, "before %s", frame->type));
    if (!frame->missing && frame->kind != check->selector->kind)
        cannot_judge(t, "%s has no sure order with %s", frame->type, selector);
    bool early = !frame->missing && !first->missing && comes_before(t, first, frame);
    conclude(t, check, frame->missing ? "missing" : early ? "too early" : NULL, first);
}

void expect_none_yet(Case *t, const char *label, const Scope *scope, const char *selector)
{
    await_probe(t, true);
    Check *check = check_new(t, (Check){label, .claim = CLAIM_ABSENCE, .scope = scope});
    const Frame *first = first_forbidden(t, check, selector, "yet");
    conclude(t, check, first->missing ? NULL : "too early", first);
}
