/* The input is a selector of frames, a selector of clauses and a clause's id, a line each. */
#include "base/files.h"
#include "judge/case.h"
#include "matrix/catalogue.h"
#include "tests/fuzz/input.h"

static const json_t *any_name(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED void *stack)
{
    return json_true();
}

static const char *package_of(const char *sender)
{
    return g_str_equal(sender, "core") ? "the-core" : NULL;
}

static Judge *judge_of_nothing(void)
{
    g_autofree char *folder = g_dir_make_tmp("fuzz-XXXXXX", NULL),
                    *path = g_build_filename(folder, "puppets.sock", NULL);
    Transcript *transcript = transcript_new(NULL);
    Calls *calls = calls_new(path, transcript, NULL, NULL, NULL);
    tree_remove(folder);
    return judge_new(
        &(Target){.transcript = transcript, .calls = calls, .look_up = any_name, .package_of = package_of});
}

/* A wrong pattern is looked up in all the suites' source, which is slow; other targets have those. */
static bool has_wrong_pattern(const char *source)
{
    const char *start = strchr(source, '{');
    while (start && start > source && start[-1] == '$')
        start = strchr(start + 1, '{');
    json_auto_t *pattern = start ? json_loads(start, JSON_REJECT_DUPLICATES, NULL) : NULL;
    return start && (!pattern || strchr(start, '$') || !pattern_validate(pattern, NULL));
}

static bool accepted;

/* What a report shows of a selector is that selector again. */
static void read_twice(Case *t, void *source)
{
    const Selector *first = selector_parse(t, source, ENTRY_BUS);
    g_assert_nonnull(first->topics[0]);
    if (strchr(source, '$') || strchr(first->shown, '$'))
        return;
    accepted = true;
    const Selector *again = selector_parse(t, first->shown, ENTRY_BUS);
    g_assert_true(first->kind == again->kind && first->twin == again->twin && first->echo == again->echo);
    g_assert_cmpstrv(first->topics, again->topics);
    g_assert_cmpstr(first->sender, ==, again->sender);
    g_assert_cmpstr(first->shown, ==, again->shown);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Judge *judge;
    static const Suite suite = {.clause = "DEMO-1/1/demo", .file = "demo.c"};
    g_auto(GStrv) lines = input_lines(data, size, 3);
    if (!lines || has_wrong_pattern(lines[0]))
        return 0;
    Case *t = case_new(judge = judge ?: judge_of_nothing(), &(CasePlan){.suite = &suite});
    accepted = false;
    if (!case_try(t, (Step){read_twice, lines[0]}))
        g_assert_true(!accepted && t->record->status == STATUS_ERROR && *t->record->reason);
    case_free(t);

    const char *selector = lines[1], *id = lines[2];
    g_autofree char *capitals = g_ascii_strup(selector, -1), *longer = g_strconcat(id, "/more", NULL);
    bool selected = selector_matches(selector, id);
    g_assert_true(selected == selector_matches(capitals, id));
    g_assert_true(!selected || (g_ascii_strncasecmp(selector, id, strlen(selector)) == 0 &&
                                selector_matches(selector, longer)));
    return 0;
}
