#include "base/version.h"
#include "matrix/fields.h"
#include "matrix/gap_edits.h"
#include "matrix/results.h"

/* A fault here is {"list": "findings" or "blocks", "entry": as a gap would name it, "bridge", "package"}. */

static void add_faults(json_t *faults, const json_t *row, const char *list, const Acceptance *how)
{
    bool controls = strcmp(list, "blocks") == 0;
    EACH_ITEM (seen, json_object_get(row, controls ? "blocked_by" : "findings")) {
        const char *bridge = json_text_at(seen, "bridge") ?: "on";
        const json_t *item = item_like(json_object_get(row, "cases"), seen, NAMES("case", "bridge"));
        if (verdict_of(item) == VERDICT_UNSTABLE || (how->bridge && strcmp(how->bridge, bridge) != 0) ||
            !g_pattern_match_simple(how->case_glob ?: "*", field(seen, "case")) ||
            !g_pattern_match_simple(how->label_glob ?: "*", field(seen, "label")))
            continue;
        json_t *entry = json_pack("{s:s}", "clause", field(row, "id"));
        fields_copy(entry, seen, controls ? NAMES("case", "label") : NAMES("case", "label", "seen"));
        json_array_append_new(faults, json_pack("{s:s, s:o, s:s, s:s}", "list", list, "entry", entry,
                                                "bridge", bridge, "package", field(seen, "package")));
    }
}

static bool names(const json_t *gap, const json_t *fault)
{
    return item_like(json_object_get(gap, field(fault, "list")), json_object_get(fault, "entry"),
                     NAMES("clause", "case", "label", "seen"));
}

/* By the gaps as they are now, which may be newer than the results. */
static json_t *unexplained(const Gaps *gaps, const json_t *results, const json_t *faults)
{
    json_t *left = json_array();
    EACH_ITEM (fault, faults) {
        bool explained = false;
        EACH_ITEM (naming, gaps_naming(gaps, field(fault, "entry.clause"))) {
            const json_t *gap = json_object_get(naming, "gap");
            const json_t *pins = json_at(results, "pins");
            explained |= names(gap, fault) && (gap_applies(gap, pins, field(fault, "bridge")) ||
                                               gap_is_carried(gap, pins, field(fault, "bridge")));
        }
        if (!explained)
            json_array_append(left, fault);
    }
    return left;
}

/* A clause of a range, changed to admit the version; NULL for a kind of clause that cannot be. */
static char *widened_clause(const char *clause, const char *version)
{
    bool satisfied = false;
    if (version_satisfies(version, clause, &satisfied) && satisfied)
        return g_strdup(clause);
    if (*clause == '<' || *clause == '>')
        return g_strdup_printf("%c=%s", *clause, version);
    const char *only = clause + strspn(clause, "= ");
    if (*clause != '=' || !version_valid(only))
        return NULL;
    bool later = version_compare(version, only) > 0;
    return g_strdup_printf(">=%s,<=%s", later ? only : version, later ? version : only);
}

static char *public_version(const json_t *gap, const json_t *results)
{
    const char *version = gap_version_in(gap, json_object_get(results, "pins"));
    return version ? g_strndup(version, strcspn(version, "+")) : NULL;
}

/* False if the gap's range neither holds the run's version nor can be made to. */
static bool extend(json_t *gap, const json_t *results, GString *log)
{
    g_autofree char *version = public_version(gap, results);
    if (!version)
        return false;
    g_auto(GStrv) clauses = g_strsplit(field(gap, "versions"), ",", -1);
    bool changed = false;
    for (char **clause = clauses; *clause; clause++) {
        char *wider = widened_clause(g_strstrip(*clause), version);
        if (!wider)
            return false;
        changed |= strcmp(*clause, wider) != 0;
        g_free(*clause);
        *clause = wider;
    }
    if (changed) {
        g_autofree char *range = g_strjoinv(",", clauses);
        json_object_set_new(gap, "versions", json_string(range));
        g_string_append_printf(log, "%s: now for %s %s\n", field(gap, "id"), field(gap, "package"), range);
    }
    return true;
}

/* Some of what it names is seen again, and none of it with a changed symptom. */
static bool recurs(const json_t *gap, const json_t *faults)
{
    bool again = false;
    EACH_ITEM (fault, faults) {
        if (!gap_covers_mode(gap, field(fault, "bridge")))
            continue;
        if (names(gap, fault))
            again = true;
        else if (item_like(json_object_get(gap, field(fault, "list")), json_object_get(fault, "entry"),
                           NAMES("clause", "case", "label")))
            return false;
    }
    return again;
}

/* The one mode in which these faults show, where the run says that it matters; else NULL. */
static const char *only_mode(const json_t *faults, const json_t *results)
{
    const char *mode = json_text_at(faults, "0.bridge");
    EACH_ITEM (fault, faults)
        if (!field_is(fault, "bridge", mode))
            return NULL;
    return field_is(results, "bridge", "both") || field_is(results, "bridge", "off") ? mode : NULL;
}

static void set_text(json_t *gap, const char *key, const char *text)
{
    if (text)
        json_object_set_new(gap, key, json_text(text));
}

static json_t *start_gap(Gaps *gaps, const char *id, const char *package, const json_t *faults,
                         const json_t *results)
{
    json_auto_t *gap = json_pack("{s:o, s:s, s:o, s:s, s:s}", "id", json_text(id), "kind", "bug", "package",
                                 json_text(package), "summary", "", "cause", "");
    g_autofree char *version = public_version(gap, results);
    json_object_set_new(gap, "versions", version ? json_sprintf("==%s", version) : json_string(""));
    set_text(gap, "bridge", only_mode(faults, results));
    const char *clause = field(faults, "0.entry.clause");
    g_autofree char *file_name = g_strdup_printf("%.*s.json", (int)strcspn(clause, "/"), clause);
    gaps_insert(gaps, file_name, gap);
    return gap;
}

static void add_entry(json_t *gap, const json_t *fault, GString *log)
{
    if (names(gap, fault))
        return;
    json_t *entry = json_object_get(fault, "entry");
    json_array_append(list_at(gap, field(fault, "list")), entry);
    g_string_append_printf(log, "%s: + %s, case %s, \"%s\": %s\n", field(gap, "id"), field(entry, "clause"),
                           field(entry, "case"), field(entry, "label"),
                           json_text_at(entry, "seen") ?: "blocked");
}

static void take_from_drafts(Gaps *gaps, const json_t *fault)
{
    EACH_ITEM (naming, gaps_naming(gaps, field(fault, "entry.clause"))) {
        json_t *gap = json_object_get(naming, "gap");
        if (gap_is_draft(gap) && names(gap, fault) && fields_equal(naming, fault, NAMES("list", "entry")))
            gaps_remove_entry(gaps, gap, json_object_get(naming, "entry"));
    }
}

static bool describe(json_t *gap, const json_t *results, const Acceptance *how, GString *log, GError **error)
{
    bool new_package = how->package && !field_is(gap, "package", how->package);
    const char *const *keys =
        NAMES("package", "kind", "summary", "cause", "link", "bridge", "versions", "impact", "noticed");
    const char *values[] = {how->package, how->kind,     how->summary, how->cause,  how->link,
                            how->bridge,  how->versions, how->impact,  how->noticed};
    if (how->impact && !g_str_equal(how->impact, "users"))
        json_object_del(gap, "noticed");
    for (size_t i = 0; keys[i]; i++)
        set_text(gap, keys[i], values[i]);
    if (!gap_check(gap, error))
        return false;
    if (gap_is_draft(gap) || !*field(gap, "summary") || !*field(gap, "package"))
        return fail_input(error, "the gap %s needs a --package, a --summary and a --cause", how->gap);
    g_autofree char *version = public_version(gap, results);
    if (!version)
        return fail_input(error, "%s is not among the pins of these results", field(gap, "package"));
    if (new_package && !how->versions)
        json_object_set_new(gap, "versions", json_sprintf("==%s", version));
    if (!how->versions)
        extend(gap, results, log);
    return gap_applies(gap, json_object_get(results, "pins"), json_text_at(gap, "bridge")) ||
           fail_input(error, "the gap %s is for %s %s, but these results are of %s; give --versions",
                      how->gap, field(gap, "package"), field(gap, "versions"), version);
}

static bool accept_into(Gaps *gaps, const json_t *results, const json_t *faults, const Acceptance *how,
                        GString *log, GError **error)
{
    json_auto_t *left = unexplained(gaps, results, faults);
    json_t *gap = gaps_find(gaps, how->gap);
    if (json_array_size(gap ? faults : left) == 0)
        return fail_input(error, "the selection holds no %s",
                          json_array_size(faults) ? "unexplained finding" : "finding");
    if (!gap && !(how->package && how->kind && how->summary && how->cause))
        return fail_input(error,
                          "there is no gap %s yet; to make it, give --package, --kind, --summary and --cause",
                          how->gap);
    gap = gap ?: start_gap(gaps, how->gap, how->package, left, results);
    if (!describe(gap, results, how, log, error))
        return false;
    EACH_ITEM (fault, left) {
        if (gap_covers_mode(gap, field(fault, "bridge"))) {
            add_entry(gap, fault, log);
            take_from_drafts(gaps, fault);
        }
    }
    return true;
}

static void write_drafts(Gaps *gaps, const json_t *results, const json_t *faults, GString *log)
{
    json_auto_t *left = unexplained(gaps, results, faults), *by_clause = json_object();
    EACH_ITEM (fault, left)
        json_array_append(list_at(by_clause, field(fault, "entry.clause")), fault);
    EACH_MEMBER (clause, own, by_clause) {
        g_autofree char *slug = g_strcanon(g_ascii_strdown(clause, -1), G_CSET_a_2_z G_CSET_DIGITS ".", '-');
        g_autofree char *id = g_strconcat("draft-", slug, NULL);
        /* A draft that was given a cause has kept its name, but it explains only what it named then. */
        for (int n = 2; gaps_find(gaps, id) && !gap_is_draft(gaps_find(gaps, id)); n++) {
            g_free(id);
            id = g_strdup_printf("draft-%s-%d", slug, n);
        }
        json_t *gap = gaps_find(gaps, id) ?: start_gap(gaps, id, field(own, "0.package"), own, results);
        EACH_ITEM (fault, own)
            add_entry(gap, fault, log);
    }
    if (json_array_size(left))
        g_string_append(log, "A draft explains nothing until it has a package and a cause.\n");
}

bool gaps_accept(Gaps *gaps, const json_t *results, const json_t *rows, const Acceptance *how, GString *log,
                 GError **error)
{
    json_auto_t *faults = json_array();
    EACH_ITEM (row, rows) {
        add_faults(faults, row, "findings", how);
        add_faults(faults, row, "blocks", how);
    }
    if (how->gap) {
        bool accepted = accept_into(gaps, results, faults, how, log, error);
        if (accepted)
            gaps_drop_replaced(gaps, results, rows, how->gap, log);
        return accepted;
    }
    EACH_MEMBER (id, gap, gaps_by_id(gaps))
        if (!gap_is_draft(gap) && recurs(gap, faults))
            extend(gap, results, log);
    write_drafts(gaps, results, faults, log);
    return true;
}
