#include "matrix/catalogue.h"

#include "base/embedded.h"
#include "base/names.h"
#include "matrix/fields.h"

static bool check_id(const char *id, GError **error)
{
    return g_regex_match_simple("^[A-Z0-9-]+/[A-Za-z0-9._-]+/[a-z0-9._-]+$", id, G_REGEX_DOLLAR_ENDONLY, 0) ||
           fail_input(error, "\"%s\" is not of the form SPEC/SECTION/slug", id);
}

static const Shape exempt_shape[] = {
    {"kind", JSON_STRING,
     .choices = NAMES("authors", "callers", "unobservable", "superseded", "contradictory")},
    {"reason", .type = JSON_STRING},
    {0}};

static const Shape clause_shape[] = {
    {"id", JSON_STRING, .check = check_id},
    {"level", JSON_STRING, .choices = NAMES("MUST", "SHOULD", "RULE", "PRACTICE")},
    {"role", .type = JSON_STRING},
    {"summary", .type = JSON_STRING},
    {"fingerprints", JSON_ARRAY, .optional = true},
    {"exempt", JSON_OBJECT, .optional = true, .members = exempt_shape},
    {0}};

static const Shape spec_shape = {"a spec's catalogue", JSON_OBJECT,
                                 .members = (const Shape[]){{"spec", .type = JSON_STRING},
                                                            {"title", .type = JSON_STRING},
                                                            {"document", JSON_STRING, .optional = true},
                                                            {"commit", JSON_STRING, .optional = true},
                                                            {"anchors", JSON_OBJECT, .optional = true},
                                                            {"clauses", JSON_ARRAY, .members = clause_shape},
                                                            {0}}};

char *clause_section(const char *id)
{
    const char *section = id + strcspn(id, "/");
    section += *section != '\0';
    return g_strndup(section, strcspn(section, "/"));
}

char *document_link(const json_t *source)
{
    if (!json_text_at(source, "document"))
        return NULL;
    g_autofree char *name = g_uri_escape_string(field(source, "document"), "/", false);
    g_autofree char *commit = g_uri_escape_string(json_text_at(source, "commit") ?: "HEAD", NULL, false);
    return g_strdup_printf(SPECS_UPSTREAM "/blob/%s/%s", commit, name);
}

static void add_link(json_t *row, const json_t *spec)
{
    g_autofree char *document = document_link(spec), *section = clause_section(field(row, "id"));
    const json_t *anchors = json_object_get(spec, "anchors");
    const char *anchor =
        json_string_value(json_object_get(anchors, field(row, "id")) ?: json_object_get(anchors, section));
    g_autofree char *escaped = g_uri_escape_string(anchor ?: "", NULL, false);
    if (document)
        json_object_set_new(row, "link", json_sprintf("%s%s%s", document, anchor ? "#" : "", escaped));
}

bool catalogue_add(json_t *catalogue, const char *path, const char *text, GError **error)
{
    json_auto_t *spec = shape_read(text, path, &spec_shape, error);
    if (!spec)
        return false;
    json_auto_t *source = json_object(), *taken = json_object();
    fields_copy(source, spec, NAMES("spec", "title", "document", "commit"));
    g_autofree char *prefix = g_strconcat(field(spec, "spec"), "/", NULL);
    EACH_ITEM (row, json_object_get(spec, "clauses")) {
        const char *id = field(row, "id");
        if (!g_str_has_prefix(id, prefix) || json_object_get(taken, id)) {
            g_autofree char *where = g_strdup_printf("clauses.%zu", row_index);
            return fail_input(error, "%s:%d: %s %s", path, line_of(text, where), id,
                              json_object_get(taken, id) ? "is there twice" : "belongs to another spec");
        }
        json_object_set(taken, id, row);
        json_object_set(row, "source", source);
        add_link(row, spec);
        json_array_append(catalogue, row);
    }
    return true;
}

json_t *catalogue_load(GError **error)
{
    json_auto_t *catalogue = json_array();
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        g_autofree char *folder = g_path_get_dirname(file->path);
        if ((g_str_equal(folder, "specs") || g_str_equal(folder, PRACTICE_FOLDER)) &&
            !catalogue_add(catalogue, file->path, file->text, error))
            return NULL;
    }
    return json_incref(catalogue);
}

bool row_needs_subject(const json_t *row)
{
    return g_str_has_prefix(field(row, "id"), "SKILL/") || g_str_has_prefix(field(row, "id"), "PLUGIN/");
}

void rows_drop_those_for_subjects(json_t *rows)
{
    for (size_t i = json_array_size(rows); i-- > 0;)
        if (row_needs_subject(json_array_get(rows, i)))
            json_array_remove(rows, i);
}

json_t *catalogue_find(const json_t *rows, const char *id)
{
    EACH_ITEM (row, rows)
        if (g_ascii_strcasecmp(field(row, "id"), id) == 0)
            return row;
    return NULL;
}

bool selector_matches(const char *selector, const char *id)
{
    size_t length = strlen(selector);
    return length > 0 && g_ascii_strncasecmp(selector, id, length) == 0 &&
           (strchr("/.", id[length]) || strchr("/.", selector[length - 1]));
}

bool selectors_match(const char *const *selectors, const char *id)
{
    if (!selectors || !*selectors)
        return true;
    while (*selectors && !selector_matches(*selectors, id))
        selectors++;
    return *selectors != NULL;
}

/* The working selector that is nearest to a mistyped one, or an id that holds it; NULL if none is near. */
static char *suggestion(const json_t *rows, const char *selector)
{
    const char *best = NULL;
    size_t best_length = 0, least = 2 + strlen(selector) / 5;
    EACH_ITEM (row, rows) {
        const char *id = field(row, "id");
        for (size_t length = 1; length <= MIN(strlen(id), LONGEST_COMPARED); length++) {
            size_t distance = strchr("/.", id[length]) ? edit_distance(selector, id, length) : SIZE_MAX;
            if (distance <= least && (distance < least || !best)) {
                least = distance;
                best = id;
                best_length = length;
            }
        }
    }
    if (best)
        return g_strndup(best, best_length);
    EACH_ITEM (row, rows)
        if (*selector && strcasestr(field(row, "id"), selector))
            return g_strdup(field(row, "id"));
    return NULL;
}

static bool check_selector(const json_t *rows, const char *selector, GError **error)
{
    EACH_ITEM (row, rows)
        if (selector_matches(selector, field(row, "id")))
            return true;
    g_autofree char *near = suggestion(rows, selector);
    if (near)
        return fail_input(error, "\"%s\" selects no clause; did you mean %s?", selector, near);
    return fail_input(error, "\"%s\" selects no clause; `ovos-conform list` shows them all", selector);
}

json_t *catalogue_select(const json_t *rows, const char *const *selectors, GError **error)
{
    for (const char *const *selector = selectors; selector && *selector; selector++)
        if (!check_selector(rows, *selector, error))
            return NULL;
    json_t *selected = json_array();
    EACH_ITEM (row, rows)
        if (selectors_match(selectors, field(row, "id")))
            json_array_append(selected, row);
    return selected;
}
