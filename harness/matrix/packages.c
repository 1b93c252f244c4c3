#include "matrix/packages.h"

#include "base/names.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "matrix/roles.h"

/* From best to worst. A package's share of a row is the worst of its shares of the cases. */
static const char *const ranking[] = {"exempt",   "untested", "absent",  "pass",  ELSEWHERE,
                                      "xfail",    "advice",   "blocked", "xpass", "error",
                                      "unstable", "fail",     NULL};

typedef struct {
    const json_t *results;
    json_t *subjects;
    bool replaced;    /* a command stands in for a service, so nobody knows who played which role */
    json_t *verdicts; /* of the row at hand, by package */
    json_t *gaps;     /* {package: [ID...]} */
    json_t *suspects; /* {package: true}, for faults that no gap explains */
} Tally;

static int rank_of(const char *verdict)
{
    int rank = 0;
    while (ranking[rank] && g_strcmp0(ranking[rank], verdict) != 0)
        rank++;
    return ranking[rank] ? rank : -1;
}

static void share(const Tally *tally, const char *package, const char *verdict)
{
    if (rank_of(verdict) > rank_of(json_string_value(json_object_get(tally->verdicts, package))))
        json_object_set_new(tally->verdicts, package, json_string(verdict));
}

static json_t *players_of(const Tally *tally, const json_t *row, const char *name)
{
    json_t *players = json_array();
    if (json_at(tally->results, "subject")) {
        /* Among several subjects, only its name tells whose a case is. A skill's id is NAME.AUTHOR. */
        g_autofree char *own = name ? g_strndup(name, strcspn(name, ".: ")) : g_strdup("");
        g_autofree char *package = package_normalise(own);
        EACH_ITEM (subject, tally->subjects)
            if (json_array_size(tally->subjects) == 1 || field_is(subject, "", package))
                json_array_append(players, subject);
        return players;
    }
    json_auto_t *cases = json_array();
    EACH_ITEM (item, json_object_get(row, "cases"))
        json_array_append(cases, json_object_get(item, "case"));
    json_auto_t *cast = tally->replaced ? NULL : role_players(row, name, cases);
    EACH_ITEM (player, cast)
        if (json_object_get(json_at(tally->results, "pins"), field(player, "")))
            json_array_append(players, player);
    return players;
}

static void blame_gap(const Tally *tally, const char *id, const char *verdict)
{
    const json_t *gap = json_object_get(json_at(tally->results, "gaps"), id);
    g_autofree char *package = package_normalise(field(gap, "package"));
    if (!*package)
        return;
    share(tally, package, verdict);
    if (!g_str_equal(verdict, "xpass") && !has_text(list_at(tally->gaps, package), id))
        json_array_append_new(list_at(tally->gaps, package), json_string(id));
}

/* Until a gap says whose it is, a fault is its sender's and that of those whom the case tries. A monitor
 * tries nobody in particular, and a subject's frames are sent by its host. */
static void blame_suspects(const Tally *tally, const json_t *fault, const json_t *players,
                           const char *verdict)
{
    const char *sender = json_text_at(fault, "package");
    if (sender && json_at(tally->results, "subject") && !has_text(tally->subjects, sender))
        sender = NULL;
    json_auto_t *suspects = sender ? json_pack("[s]", sender) : json_array();
    if (!sender || !field_is(fault, "case", MONITOR_CASE))
        json_array_extend(suspects, (json_t *)players);
    EACH_ITEM (suspect, suspects) {
        share(tally, field(suspect, ""), verdict);
        if (!g_str_equal(verdict, "advice"))
            json_object_set_new(tally->suspects, field(suspect, ""), json_true());
    }
}

static void share_case(const Tally *tally, const json_t *row, const json_t *item)
{
    json_auto_t *players = players_of(tally, row, field(item, "case"));
    Verdict verdict = verdict_of(item);
    bool faulted = false;
    for (const char *const *list = NAMES("findings", "blocked_by", "closed"); *list; list++) {
        bool control = g_str_equal(*list, "blocked_by"), closed = g_str_equal(*list, "closed");
        EACH_ITEM (fault, json_object_get(row, *list)) {
            if (!fields_equal(fault, item, NAMES("case", "bridge")))
                continue;
            faulted |= !closed;
            bool advice = json_at(fault, "advice") && !json_is_true(json_at(tally->results, "strict"));
            if (json_text_at(fault, "gap"))
                blame_gap(tally, field(fault, "gap"), closed ? "xpass" : control ? "blocked" : "xfail");
            else
                blame_suspects(tally, fault, players, control ? "blocked" : advice ? "advice" : "fail");
        }
    }
    bool unjudged = verdict == VERDICT_ERROR || verdict == VERDICT_UNSTABLE;
    const char *own = unjudged                   ? verdict_name(verdict)
                      : faulted                  ? ELSEWHERE
                      : verdict == VERDICT_XPASS ? "pass"
                                                 : field(item, "verdict");
    EACH_ITEM (player, players) {
        share(tally, field(player, ""), own);
        if (verdict == VERDICT_UNSTABLE)
            json_object_set_new(tally->suspects, field(player, ""), json_true());
    }
}

static json_t *sorted_keys(const json_t *object)
{
    json_t *keys = json_array();
    EACH_MEMBER (key, value, object)
        json_array_append_new(keys, json_string(key));
    items_sort(keys, NAMES(""));
    return keys;
}

static void share_row(Tally *tally, json_t *row)
{
    json_auto_t *verdicts = tally->verdicts = json_object();
    EACH_ITEM (item, json_object_get(row, "cases"))
        share_case(tally, row, item);
    json_auto_t *idle = field_size(row, "cases") ? NULL : players_of(tally, row, NULL);
    EACH_ITEM (player, idle)
        share(tally, field(player, ""), field(row, "verdict"));

    json_auto_t *names = sorted_keys(verdicts), *differing = json_object();
    EACH_ITEM (name, names) {
        json_t *verdict = json_object_get(verdicts, field(name, ""));
        if (!json_equal(verdict, json_object_get(row, "verdict")))
            json_object_set(differing, field(name, ""), verdict);
    }
    json_object_set(row, "packages", names);
    json_object_del(row, "package_verdicts");
    if (json_object_size(differing))
        json_object_set(row, "package_verdicts", differing);
}

const char *package_verdict(const json_t *row, const char *package)
{
    if (!has_text(json_object_get(row, "packages"), package))
        return NULL;
    return json_string_value(json_object_get(json_object_get(row, "package_verdicts"), package))
               ?: field(row, "verdict");
}

static bool has_option(const json_t *results, const char *option)
{
    return has_text(json_object_get(results, "rerun_options"), option);
}

bool package_was_covered(const json_t *results, const char *package)
{
    json_auto_t *rest = json_copy((json_t *)results);
    if (has_text(json_object_get(rest, "package"), package))
        json_object_del(rest, "package");
    return results_are_whole(rest) && !has_option(results, "--service") &&
           !has_option(results, "--skill-pins");
}

bool gap_is_of(const json_t *gap, const char *package)
{
    g_autofree char *own = package_normalise(field(gap, "package"));
    return g_str_equal(own, package);
}

/* Whether this run could miss the gap although it is still there. */
static bool could_hide(const json_t *gap, const json_t *results)
{
    bool has_suite = field_size(gap, "blocks");
    EACH_ITEM (entry, json_object_get(gap, "findings"))
        has_suite |= !field_is(entry, "case", MONITOR_CASE);
    return !has_suite ||
           !(field_is(results, "bridge", "both") || gap_covers_mode(gap, json_text_at(results, "bridge")));
}

/* In either bridge mode. On a later version, a gap counts unless the run would have shown it. */
static int count_known_gaps(const json_t *results, const Gaps *gaps, const char *package)
{
    int count = 0;
    const json_t *pins = json_object_get(results, "pins");
    EACH_MEMBER (id, gap, gaps_by_id(gaps)) {
        const char *mode = json_text_at(gap, "bridge");
        count += gap_is_of(gap, package) && (gap_applies(gap, pins, mode) ||
                                             (gap_is_carried(gap, pins, mode) && could_hide(gap, results)));
    }
    return count;
}

static bool passes_via_legacy(const Tally *tally, const json_t *row, const char *package)
{
    EACH_ITEM (item, json_object_get(row, "cases")) {
        json_auto_t *players = json_at(item, "via") ? players_of(tally, row, field(item, "case")) : NULL;
        if (has_text(players, package))
            return true;
    }
    return false;
}

static const char *standing_of(const Tally *tally, const char *package, const json_t *entry)
{
    if (json_object_get(tally->suspects, package))
        return "fails";
    if (field_size(entry, "gaps") || field_int(entry, "totals.advice"))
        return "departs";
    int passes = field_int(entry, "totals.pass");
    bool proven = passes && passes + field_int(entry, "totals.exempt") == field_int(entry, "rows") &&
                  !field_int(entry, "legacy_passes") && !field_int(entry, "known_gaps");
    return proven && package_was_covered(tally->results, package) ? "conforms" : "undecided";
}

static json_t *describe_package(const Tally *tally, const char *package, int known_gaps)
{
    json_auto_t *shares = json_array();
    int elsewhere = 0, legacy = 0;
    EACH_ITEM (row, json_object_get(tally->results, "clauses")) {
        const char *verdict = package_verdict(row, package);
        if (!verdict)
            continue;
        json_array_append_new(shares, json_pack("{s:s}", "verdict", verdict));
        elsewhere += g_str_equal(verdict, ELSEWHERE);
        legacy += g_str_equal(verdict, "pass") && passes_via_legacy(tally, row, package);
    }
    json_t *gaps = list_at(tally->gaps, package);
    items_sort(gaps, NAMES(""));
    json_t *entry = json_pack("{s:n, s:i, s:o, s:i, s:i, s:O, s:i}", "standing", "rows",
                              (int)json_array_size(shares), "totals", results_totals(shares), ELSEWHERE,
                              elsewhere, "legacy_passes", legacy, "gaps", gaps, "known_gaps", known_gaps);
    json_object_set_new(entry, "standing", json_string(standing_of(tally, package, entry)));
    return entry;
}

void packages_tally(json_t *results, const Gaps *gaps)
{
    json_auto_t *subjects = json_array(), *shown = json_object(), *suspects = json_object(),
                *present = json_object();
    g_auto(GStrv) words = g_strsplit(field(results, "subject"), " ", -1);
    for (char **word = words; *word; word++)
        json_array_append_new(subjects, json_string(*word));
    Tally tally = {results, subjects, has_option(results, "--service"), .gaps = shown, .suspects = suspects};
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        share_row(&tally, row);
        EACH_ITEM (name, json_object_get(row, "packages"))
            json_object_set(present, field(name, ""), name);
    }
    json_auto_t *names = sorted_keys(present);
    json_t *packages = json_object();
    EACH_ITEM (name, names) {
        const char *package = field(name, "");
        int known = gaps ? count_known_gaps(results, gaps, package)
                         : field_int(json_object_get(json_at(results, "packages"), package), "known_gaps");
        json_object_set_new(packages, package, describe_package(&tally, package, known));
    }
    json_object_set_new(results, "packages", packages);
}
