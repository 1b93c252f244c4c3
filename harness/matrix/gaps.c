#include "matrix/gaps.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/names.h"
#include "base/version.h"
#include "matrix/faults.h"
#include "matrix/fields.h"

#define RACES_FILE GAPS_FOLDER "/races.json"
#define LARGEST_GAP_FILE ((size_t)8 << 20)

struct Gaps {
    json_t *files, *by_id, *by_clause;
};

static bool check_id(const char *id, GError **error)
{
    return g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9._-]*$", id, G_REGEX_DOLLAR_ENDONLY, 0) ||
           fail_input(error, "\"%s\" may hold only letters, digits, `.`, `_` and `-`", id);
}

static bool check_versions(const char *versions, GError **error)
{
    bool satisfied;
    return version_satisfies("1", versions, &satisfied) ||
           fail_input(error, "\"%s\" is not a range such as \"==3.7.5a1\" or \">=3.7,<4\"", versions);
}

static bool check_link(const char *link, GError **error)
{
    return g_regex_match_simple("^(https?://[^\\s<>]+)?$", link, G_REGEX_DOLLAR_ENDONLY, 0) ||
           fail_input(error, "\"%s\" is not an http or https address", link);
}

static const Shape finding_shape[] = {{"clause", .type = JSON_STRING},
                                      {"case", .type = JSON_STRING},
                                      {"label", .type = JSON_STRING},
                                      {"seen", .type = JSON_STRING},
                                      {0}};

static const Shape block_shape[] = {
    {"clause", .type = JSON_STRING}, {"case", .type = JSON_STRING}, {"label", .type = JSON_STRING}, {0}};

static const Shape raise_shape[] = {{"module", .type = JSON_STRING},
                                    {"function", .type = JSON_STRING},
                                    {"error", .type = JSON_STRING},
                                    {"logged", JSON_STRING, .optional = true},
                                    {0}};

const char *const gap_kinds[] = {"bug", "unimplemented", "spec-trails", "compatibility", "race", NULL};
const char *const gap_impacts[] = {"users", "interop", "letter", NULL};

static const Shape gap_members[] = {
    {"id", JSON_STRING, .check = check_id},
    {"kind", JSON_STRING, .choices = gap_kinds},
    {"impact", JSON_STRING, .optional = true, .choices = gap_impacts},
    {"package", .type = JSON_STRING},
    {"versions", JSON_STRING, .check = check_versions},
    {"bridge", JSON_STRING, .optional = true, .choices = NAMES("on", "off")},
    {"summary", .type = JSON_STRING},
    {"noticed", JSON_STRING, .optional = true},
    {"cause", .type = JSON_STRING},
    {"link", JSON_STRING, .optional = true, .check = check_link},
    {"raises", JSON_ARRAY, .optional = true, .members = raise_shape, .closed = true},
    {"findings", JSON_ARRAY, .optional = true, .members = finding_shape, .closed = true},
    {"blocks", JSON_ARRAY, .optional = true, .members = block_shape, .closed = true},
    {0}};

static const Shape file_shape = {
    "a gap file", JSON_OBJECT,
    .members = (const Shape[]){{"gaps", JSON_ARRAY, .members = gap_members, .closed = true}, {0}}};

/* What is wrong between its "impact" and its "noticed", or NULL. */
static const char *impact_objection(const json_t *gap)
{
    bool noticed = *field(gap, "noticed");
    return field_is(gap, "impact", "users") == noticed ? NULL
           : noticed ? "has \"noticed\", which is only for the impact \"users\""
                     : "has the impact \"users\", so \"noticed\" must say what they would notice";
}

bool gap_check(const json_t *gap, GError **error)
{
    return shape_check(gap, &(Shape){.members = gap_members, .closed = true}, NULL, error) &&
           (!impact_objection(gap) ||
            fail_input(error, "the gap %s %s", field(gap, "id"), impact_objection(gap)));
}

Gaps *gaps_new(void)
{
    Gaps *gaps = g_new(Gaps, 1);
    *gaps = (Gaps){json_object(), json_object(), json_object()};
    return gaps;
}

void gaps_free(Gaps *gaps)
{
    if (!gaps)
        return;
    json_decref(gaps->files);
    json_decref(gaps->by_id);
    json_decref(gaps->by_clause);
    g_free(gaps);
}

void gaps_insert(Gaps *gaps, const char *file_name, json_t *gap)
{
    json_array_append(list_at(gaps->files, file_name), gap);
    json_object_set(gaps->by_id, field(gap, "id"), gap);
    for (const char *const *list = NAMES("findings", "blocks"); *list; list++)
        EACH_ITEM (entry, json_object_get(gap, *list))
            json_array_append_new(list_at(gaps->by_clause, field(entry, "clause")),
                                  json_pack("{s:O, s:s, s:O}", "gap", gap, "list", *list, "entry", entry));
}

static void remove_item(json_t *array, const json_t *unwanted)
{
    EACH_ITEM (item, array)
        if (item == unwanted)
            json_array_remove(array, item_index);
}

bool gaps_remove_entry(Gaps *gaps, json_t *gap, const json_t *entry)
{
    remove_item(json_object_get(gap, "findings"), entry);
    remove_item(json_object_get(gap, "blocks"), entry);
    if (field_size(gap, "findings") + field_size(gap, "blocks") || gap_is_race(gap))
        return false;
    EACH_MEMBER (name, file, gaps->files)
        remove_item(file, gap);
    json_object_del(gaps->by_id, field(gap, "id"));
    return true;
}

bool gaps_add(Gaps *gaps, const char *path, const char *text, GError **error)
{
    json_auto_t *file = shape_read(text, path, &file_shape, error);
    g_autofree char *name = g_filename_display_basename(path);
    EACH_ITEM (gap, json_object_get(file, "gaps")) {
        bool repeated = gaps_find(gaps, field(gap, "id"));
        bool unowned = !gap_is_draft(gap) && !*field(gap, "package");
        if (repeated || unowned || impact_objection(gap)) {
            g_autofree char *where = g_strdup_printf("gaps.%zu.%s", gap_index,
                                                     repeated  ? "id"
                                                     : unowned ? "package"
                                                               : "impact");
            return fail_input(error, "%s:%d: the gap %s %s", path, line_of(text, where), field(gap, "id"),
                              repeated  ? "is defined twice"
                              : unowned ? "has a cause but no \"package\""
                                        : impact_objection(gap));
        }
        faults_split(json_object_get(gap, "findings"));
        gaps_insert(gaps, name, gap);
    }
    return file != NULL;
}

static bool add_folder(Gaps *gaps, const char *folder, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &problem);
    if (!listing)
        return fail_input(error, "cannot read the known gaps: %s", problem->message);
    g_autoptr(GList) names = NULL;
    g_autoptr(GStringChunk) kept = g_string_chunk_new(1024);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, ".json") && *name != '.')
            names = g_list_insert_sorted(names, g_string_chunk_insert(kept, name), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = g_build_filename(folder, name->data, NULL);
        g_autofree char *text = file_read_text(path, LARGEST_GAP_FILE, error);
        if (!text || !gaps_add(gaps, path, text, error))
            return false;
    }
    return true;
}

static bool add_embedded(Gaps *gaps, GError **error)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, GAPS_FOLDER "/") && !gaps_add(gaps, file->path, file->text, error))
            return false;
    return true;
}

const char *gaps_local_folder(void)
{
    g_autoptr(GDir) listing = g_dir_open(GAPS_FOLDER, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(GAPS_FOLDER, name, NULL);
        g_autofree char *text =
            g_str_has_suffix(name, ".json") ? file_read_text(path, LARGEST_GAP_FILE, NULL) : NULL;
        /* By the look of it, so that a file of ours with a slip in it is reported. */
        if (text && strstr(text, "\"format\"") && strstr(text, "\"gaps\""))
            return GAPS_FOLDER;
    }
    return NULL;
}

Gaps *gaps_load(const char *folder, GError **error)
{
    folder = folder ?: gaps_local_folder();
    g_autoptr(Gaps) gaps = gaps_new();
    return (folder ? add_folder(gaps, folder, error) : add_embedded(gaps, error)) ? g_steal_pointer(&gaps)
                                                                                  : NULL;
}

bool gaps_add_built_in_races(Gaps *gaps, GError **error)
{
    g_autoptr(Gaps) built_in = gaps_new();
    if (!gaps_add(built_in, RACES_FILE, embedded_text(RACES_FILE), error))
        return false;
    EACH_MEMBER (id, gap, built_in->by_id)
        if (!gaps_find(gaps, id))
            gaps_insert(gaps, RACES_FILE, gap);
    return true;
}

json_t *gaps_race_sites(const Gaps *gaps)
{
    json_t *sites = json_array();
    EACH_MEMBER (id, gap, gaps->by_id) {
        EACH_ITEM (raise, gap_is_race(gap) ? json_object_get(gap, "raises") : NULL) {
            json_t *site = json_pack("{s:s}", "gap", id);
            json_object_update(site, raise);
            json_array_append_new(sites, site);
        }
    }
    return sites;
}

bool gap_is_race(const json_t *gap)
{
    return field_is(gap, "kind", "race") && !gap_is_draft(gap);
}

json_t *gaps_files(const Gaps *gaps)
{
    return gaps->files;
}

json_t *gaps_by_id(const Gaps *gaps)
{
    return gaps->by_id;
}

json_t *gaps_find(const Gaps *gaps, const char *id)
{
    return json_object_get(gaps->by_id, id);
}

json_t *gaps_naming(const Gaps *gaps, const char *clause)
{
    return json_object_get(gaps->by_clause, clause);
}

bool gap_is_draft(const json_t *gap)
{
    const char *cause = field(gap, "cause");
    return cause[strspn(cause, " \t\r\n")] == '\0';
}

const char *gap_version_in(const json_t *gap, const json_t *pins)
{
    g_autofree char *name = package_normalise(field(gap, "package"));
    return json_text_at(json_object_get(pins, name), "version");
}

bool gap_covers_mode(const json_t *gap, const char *bridge)
{
    return !json_text_at(gap, "bridge") || field_is(gap, "bridge", bridge ?: "on");
}

bool gap_applies(const json_t *gap, const json_t *pins, const char *bridge)
{
    const char *version = gap_version_in(gap, pins);
    bool satisfied = false;
    return !gap_is_draft(gap) && gap_covers_mode(gap, bridge) && version &&
           version_satisfies(version, field(gap, "versions"), &satisfied) && satisfied;
}

bool gap_is_carried(const json_t *gap, const json_t *pins, const char *bridge)
{
    const char *version = gap_version_in(gap, pins);
    g_auto(GStrv) clauses = g_strsplit(field(gap, "versions"), ",", -1);
    bool later = false;
    for (char **clause = clauses; version && *clause; clause++) {
        bool satisfied = false;
        if (version_satisfies(version, *clause, &satisfied) && satisfied)
            continue;
        /* "<2" says that 2 has mended it; "<=1.9" and "==1.9" only where it was last seen. */
        const char *bound = g_strstrip(g_strdelimit(*clause, "*", '0'));
        if (!g_regex_match_simple("^(==|<=)", bound, 0, 0) ||
            version_compare(version, bound + strspn(bound, "<= ")) <= 0)
            return false;
        later = true;
    }
    return later && !gap_is_draft(gap) && gap_covers_mode(gap, bridge);
}
