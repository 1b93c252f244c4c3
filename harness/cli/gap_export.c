#include "cli/gap_export.h"

#include "base/names.h"
#include "matrix/catalogue.h"
#include "matrix/results.h"
#include "monitor/privacy.h"
#include "report/citation.h"
#include "report/gap_text.h"

#define CUT "…"

enum {
    MOST_SENT = 5,
    MOST_ANSWERS = 3,
    MOST_CLAUSES = 10
};

typedef struct {
    const json_t *row, *fault, *item; /* the last is the fault's case */
} Showing;

/* The finding that tells most: a suite's before a monitor's, and one with an offending frame first. */
static Showing best_showing(const json_t *results, const char *id)
{
    Showing best = {0};
    int best_worth = 0;
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        for (const char *const *list = NAMES("findings", "blocked_by"); *list; list++) {
            EACH_ITEM (fault, json_object_get(row, *list)) {
                int worth = 1 + 8 * g_str_equal(*list, "findings") +
                            4 * !field_is(fault, "case", MONITOR_CASE) +
                            2 * !field_is(fault, "bridge", "off") + (json_at(fault, "frame") != NULL);
                if (!field_is(fault, "gap", id) || worth <= best_worth)
                    continue;
                best_worth = worth;
                best =
                    (Showing){row, fault, item_like(json_at(row, "cases"), fault, NAMES("case", "bridge"))};
            }
        }
    }
    return best;
}

/* Results cut long frames. This keeps the whole members of one, so that masking can go by their names. */
static json_t *whole_members(const char *text)
{
    g_autoptr(GString) open = g_string_new(NULL);
    g_autofree char *closers = NULL;
    size_t end = 0;
    bool quoted = false;
    for (const char *at = text; *at; at++) {
        if (quoted && *at == '\\' && at[1]) {
            at++;
        } else if (*at == '"' || quoted) {
            quoted ^= *at == '"';
        } else if (strchr("{[", *at)) {
            g_string_prepend_c(open, *at == '{' ? '}' : ']');
        } else if (strchr("}]", *at) && open->len) {
            g_string_erase(open, 0, 1);
        } else if (*at == ',') {
            end = (size_t)(at - text);
            g_free(closers);
            closers = g_strdup(open->str);
        }
    }
    g_autofree char *mended = g_strdup_printf("%.*s%s", (int)end, text, closers ?: "");
    return json_loads(mended, 0, NULL);
}

/* Indented, a line is code whatever it holds. */
static void put_frame(GString *out, const char *sender, const char *text)
{
    bool cut = *text == '{' && g_str_has_suffix(text, CUT);
    json_auto_t *frame = cut ? whole_members(text) : json_loads(text, 0, NULL);
    g_autofree char *masked = frame ? masked_text(frame) : masked_words(cut ? "" : text);
    put_line(g_string_append(out, "\n    # from "), sender, SIZE_MAX);
    put_line(g_string_append(out, cut ? ", cut short\n    " : "\n    "), masked, SIZE_MAX);
    g_string_append_c(out, '\n');
}

static bool starts_alike(const char *a, const char *b)
{
    size_t length = MIN(strlen(a), strlen(b));
    return length > strlen(CUT) && strncmp(a, b, length - strlen(CUT)) == 0;
}

/* What the stack did: the offending frame, else what nearly matched, else what followed the last stimulus. */
static json_t *answers_of(const Showing *showing)
{
    const json_t *fault = showing->fault, *sent = json_object_get(fault, "sent");
    bool monitored = json_at(fault, "turns.0");
    const json_t *frames = monitored ? json_at(fault, "turns.0.frames") : json_at(showing->item, "frames"),
                 *offending = json_at(fault, monitored ? "turns.0.frame" : "frame");
    const char *last = field(json_array_get(sent, json_array_size(sent) - 1), "");
    json_auto_t *near = json_array(), *following = json_array();
    bool after = false;
    EACH_ITEM (frame, frames) {
        if (!json_text_at(frame, "text"))
            continue;
        if (json_equal(json_object_get(frame, "seq"), offending))
            return json_pack("[O]", frame);
        EACH_ITEM (miss, json_object_get(fault, "near"))
            if (starts_alike(field(miss, ""), field(frame, "text")) && !item_like(near, frame, NAMES("seq")))
                json_array_append(near, frame);
        if (field_is(frame, "sender", "harness"))
            after = starts_alike(last, field(frame, "text"));
        else if (after)
            json_array_append(following, frame);
    }
    return json_incref(json_array_size(near) ? near : following);
}

static void put_masked_code(GString *out, const char *before, const char *text)
{
    g_autofree char *masked = masked_words(text);
    put_code(g_string_append(out, before), masked);
}

static void put_evidence(GString *out, const Showing *showing)
{
    const json_t *fault = showing->fault, *sent = json_object_get(fault, "sent");
    put_code(g_string_append(out, "\n## Evidence\n\nIn "), field(showing->row, "id"));
    put_code(g_string_append(out, ", case "), field(fault, "case"));
    put_prose(g_string_append(out, ", this check fails: “"), field(fault, "label"));
    g_string_append(out, "”.\n");
    if (*field(fault, "expected") && !field_is(fault, "expected", field(fault, "label")))
        put_masked_code(out, "\n- Expected: ", field(fault, "expected"));
    put_masked_code(out, "\n- Seen: ", field(fault, "seen"));
    if (strchr(field(fault, "seen"), '$'))
        g_string_append(out, ", where a word after `$` stands for a name that the test made up");
    g_string_append_c(out, '\n');

    json_auto_t *answers = answers_of(showing);
    if (json_array_size(sent) + json_array_size(answers))
        g_string_append(out,
                        "\nThe frames, with secrets masked. Odd names and words are made up by the test.\n");
    EACH_ITEM (text, sent)
        if (text_index + MOST_SENT >= json_array_size(sent))
            put_frame(out, "the test", field(text, ""));
    EACH_ITEM (frame, answers)
        if (frame_index < MOST_ANSWERS)
            put_frame(out, field(frame, "sender"), field(frame, "text"));
}

static void put_clauses(GString *out, const json_t *gap, const json_t *catalogue)
{
    json_auto_t *clauses = gap_clauses(gap);
    g_string_append(out, json_array_size(clauses) ? "\n## What the specs ask\n\n" : "");
    for (size_t i = 0; i < MIN(json_array_size(clauses), MOST_CLAUSES); i++) {
        const char *id = field(json_array_get(clauses, i), "");
        const json_t *row = catalogue_find(catalogue, id);
        g_string_append(out, "- ");
        if (row) {
            put_linked_id(out, row);
            g_string_append_printf(out, " (%s): ", field(row, "level"));
            put_prose(out, field(row, "summary"));
        } else {
            put_code(out, id);
        }
        g_string_append_c(out, '\n');
    }
    if (json_array_size(clauses) > MOST_CLAUSES)
        g_string_append_printf(out, "- and %zu more\n", json_array_size(clauses) - MOST_CLAUSES);
}

/* It names no path of this machine. A monitor needs the traffic of the row in which it found the fault. */
static void put_reproduction(GString *out, const json_t *results, const char *package, const Showing *showing)
{
    const json_t *pin = json_object_get(json_object_get(results, "pins"), package);
    g_string_append(out, "\n## To reproduce\n\n    ovos-conform run ");
    put_word(out, field(showing->row, "id"));
    g_auto(GStrv) where = g_strsplit(field(showing->fault, "near.0"), " ", 3);
    if (field_is(showing->fault, "case", MONITOR_CASE) && g_strv_length(where) == 3 && strchr(where[1], '/'))
        put_word(g_string_append_c(out, ' '), where[1]);
    g_autofree char *exact = g_strdup_printf("%s==%s", package, field(pin, "version"));
    if (pin && !json_text_at(pin, "commit") && !strchr(exact, '+'))
        put_word(g_string_append(out, " --with "), exact);
    if (field_is(showing->fault, "bridge", "off"))
        g_string_append(out, " --bridge off");
    g_string_append(
        out, " --gaps \"$(mktemp -d)\"\n\nThe empty `--gaps` makes known faults fail. To try a fix, give "
             "its checkout as `--with PATH`.\n");
    for (const char *const *option =
             NAMES("--config", "--fault", "--service", "--skill-pins", "--subject", "--fleet");
         *option; option++)
        if (has_text(json_object_get(results, "rerun_options"), *option))
            g_string_append_printf(out, "The run that is quoted here also had `%s`.\n", *option);
}

static const char *what_a_user_sees(const json_t *gap)
{
    if (field_is(gap, "impact", "users"))
        return field(gap, "noticed");
    if (field_is(gap, "impact", "interop"))
        return "Nothing that we know of, but the author of another component can run into it.";
    return field_is(gap, "impact", "letter")
               ? "Nothing that we know of. It departs from the letter of the specs."
               : field(gap, "summary");
}

static void put_description(GString *out, const json_t *gap, const json_t *pin)
{
    put_prose(g_string_append(out, "# "), field(gap, "summary"));
    put_code(g_string_append(out, "\n\nIn "), field(gap, "package"));
    put_code(g_string_append_c(out, ' '), json_text_at(pin, "version") ?: field(gap, "versions"));
    if (json_text_at(pin, "commit"))
        put_code(g_string_append(out, " at "), field(pin, "commit"));
    if (json_text_at(gap, "bridge"))
        g_string_append_printf(out, ", with the bus client's legacy bridge %s", field(gap, "bridge"));
    g_string_append(out, ".\n\n## What a user sees\n\n");
    put_prose(out, what_a_user_sees(gap));
    if (field_is(gap, "kind", "compatibility"))
        g_string_append(out, " This looks deliberate, for the sake of older peers.");
    if (field_is(gap, "kind", "spec-trails"))
        g_string_append(out, " The code seems to have moved on, so it may be the spec that should change.");
    g_string_append_c(out, '\n');
}

static void put_cause(GString *out, const json_t *gap)
{
    put_prose(g_string_append(out, "\n## Cause\n\n"), field(gap, "cause"));
    g_string_append(out, *field(gap, "link") ? "\n\nSee also " : "");
    g_string_append_printf(out, *field(gap, "link") ? "<%s>\n" : "%s\n", field(gap, "link"));
    EACH_ITEM (raise, json_object_get(gap, "raises")) {
        put_code(g_string_append(out, raise_index ? "- " : "\nIt shows in the log as:\n\n- "),
                 field(raise, "error"));
        put_code(g_string_append(out, " in "), field(raise, "function"));
        put_code(g_string_append(out, " of "), field(raise, "module"));
        g_string_append_c(out, '\n');
    }
}

static void fail_unshown(const json_t *gap, const char *path, bool exists, GError **error)
{
    g_autoptr(GString) command = g_string_new("ovos-conform run");
    /* What only a monitor finds may need any row's traffic. */
    const json_t *entry = NULL;
    for (const char *const *list = NAMES("findings", "blocks"); *list; list++)
        EACH_ITEM (other, json_object_get(gap, *list))
            entry = entry ?: field_is(other, "case", MONITOR_CASE) ? NULL : other;
    if (entry)
        put_word(g_string_append_c(command, ' '), field(entry, "clause"));
    if (field_is(gap, "bridge", "off"))
        g_string_append(command, " --bridge off");
    fail_input(error, "%s %s, so there are no frames to quote. Run this first, on a lock with %s %s:\n  %s",
               path, exists ? "does not show this gap" : "does not exist", field(gap, "package"),
               field(gap, "versions"), command->str);
}

char *gap_export(const json_t *gap, const char *path, GError **error)
{
    if (gap_is_draft(gap)) {
        fail_input(error, "%s is a draft; give it a cause first, with `gaps accept`", field(gap, "id"));
        return NULL;
    }
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS), race = gap_is_race(gap);
    json_auto_t *results = exists ? results_load(path, error) : NULL;
    json_auto_t *catalogue = exists && !results ? NULL : catalogue_load(error);
    if (!catalogue)
        return NULL;
    Showing showing = best_showing(results, field(gap, "id"));
    if (!showing.fault && !race) {
        fail_unshown(gap, path, exists, error);
        return NULL;
    }
    g_autofree char *package = package_normalise(field(gap, "package"));
    GString *out = g_string_new(NULL);
    put_description(out, gap,
                    showing.fault ? json_object_get(json_object_get(results, "pins"), package) : NULL);
    put_clauses(out, gap, catalogue);
    put_cause(out, gap);
    if (showing.fault) {
        put_evidence(out, &showing);
        put_reproduction(out, results, package, &showing);
    } else {
        g_string_append(out, "\n## To reproduce\n\nIt is a race, so no command shows it every time.\n");
    }
    put_code(g_string_append(out, "\n---\nFound by ovos-conform " CONFORM_VERSION ", as the gap "),
             field(gap, "id"));
    g_string_append(out, ". The clauses are given in its own words.\n");
    return g_string_free(out, false);
}
