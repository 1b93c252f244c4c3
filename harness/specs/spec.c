#include "specs/spec.h"

#include "base/embedded.h"
#include "base/files.h"
#include "matrix/catalogue.h"

#include <glob.h>
#include <string.h>

#define CATALOGUE_FILES SPECS_FOLDER "/*.json"
#define OUTLINE_HEADER "format 1"

enum {
    MAX_FILE_BYTES = 4 * 1024 * 1024,
};

static char *name_of(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    return g_strndup(base, strlen(base) - strlen(".json"));
}

static char *outline_path(const char *path)
{
    g_autofree char *name = name_of(path);
    return g_strdup_printf(SPECS_FOLDER "/outlines/%s.txt", name);
}

static GStrv parse_outline(const char *text, const char *path, GError **error)
{
    if (!text)
        return g_new0(char *, 1);
    if (!g_regex_match_simple("^" OUTLINE_HEADER "(\\s++[0-9a-f]{12})*+\\s*$", text, 0, 0)) {
        g_autofree char *name = outline_path(path);
        fail_input(error, "%s: not an outline of " OUTLINE_HEADER "; restore it, or use a newer ovos-conform",
                   name);
        return NULL;
    }
    g_autofree char *body = g_strstrip(g_strdup(text + strlen(OUTLINE_HEADER)));
    return g_regex_split_simple("\\s+", body, 0, 0);
}

static bool check_fingerprint(const json_t *value, const json_t *claimant, GError **error)
{
    if (g_regex_match_simple("^[0-9a-f]{12}\\z", json_string_value(value) ?: "", 0, 0))
        return true;
    g_autofree char *seen = json_line(value);
    return fail_input(error, "%s: a fingerprint is 12 hex digits, not %s", claimant_name(claimant), seen);
}

/* What a run has no need of, so that matrix/ lets it pass. */
static bool check_claims(const Spec *spec, GError **error)
{
    json_t *informative = json_object_get(spec->file, "informative"), *claimant, *fingerprint;
    if (!json_text_at(spec->file, "document"))
        return fail_input(error, "\"document\" is missing");
    if (informative && !json_is_array(informative))
        return fail_input(error, "\"informative\" is not a list");
    size_t i, j;
    json_array_foreach (spec_rows(spec), i, claimant)
        json_array_foreach (json_object_get(claimant, "fingerprints"), j, fingerprint)
            if (!check_fingerprint(fingerprint, claimant, error))
                return false;
    json_array_foreach (informative, i, claimant) {
        if (!check_fingerprint(json_object_get(claimant, "fingerprint"), claimant, error))
            return false;
        if (!json_string_length(json_object_get(claimant, "reason")))
            return fail_input(error, "informative: %s has no reason", json_text_at(claimant, "fingerprint"));
    }
    return true;
}

Spec *spec_parse(const char *path, const char *text, const char *outline, GError **error)
{
    json_auto_t *rows = json_array();
    if (!catalogue_add(rows, path, text, error))
        return NULL;
    g_autoptr(Spec) spec = g_new0(Spec, 1);
    spec->path = g_strdup(path);
    spec->file = json_read_text(text, path, error);
    if (!spec->file || !check_claims(spec, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    spec->outline = parse_outline(outline, path, error);
    return spec->outline ? g_steal_pointer(&spec) : NULL;
}

void spec_free(Spec *spec)
{
    g_free(spec->path);
    json_decref(spec->file);
    g_strfreev(spec->outline);
    g_free(spec);
}

static Spec *read_local(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, MAX_FILE_BYTES, error);
    if (!text)
        return NULL;
    g_autofree char *beside = outline_path(path);
    if (!g_file_test(beside, G_FILE_TEST_EXISTS))
        return spec_parse(path, text, NULL, error);
    g_autofree char *outline = file_read_text(beside, MAX_FILE_BYTES, error);
    return outline ? spec_parse(path, text, outline, error) : NULL;
}

static Spec *read_embedded(const char *path, GError **error)
{
    g_autofree char *beside = outline_path(path);
    return spec_parse(path, embedded_text(path), embedded_text(beside), error);
}

static GPtrArray *local_paths(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    glob_t found = {0};
    if (glob(CATALOGUE_FILES, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

static GPtrArray *embedded_paths(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_regex_match_simple("^" SPECS_FOLDER "/[^/]+\\.json$", file->path, 0, 0))
            g_ptr_array_add(paths, g_strdup(file->path));
    return paths;
}

bool specs_are_local(void)
{
    g_autoptr(GPtrArray) paths = local_paths();
    return paths->len > 0;
}

static gboolean is_file_of(const void *path, const void *name)
{
    g_autofree char *own = name_of(path);
    return g_ascii_strcasecmp(own, name) == 0;
}

static bool is_wanted(const char *path, const char *const *names)
{
    for (const char *const *name = names; *name; name++)
        if (is_file_of(path, *name))
            return true;
    return !*names;
}

GPtrArray *specs_load(const char *const *names, GError **error)
{
    bool local = specs_are_local();
    g_autoptr(GPtrArray) paths = local ? local_paths() : embedded_paths();
    for (const char *const *name = names; *name; name++)
        if (!g_ptr_array_find_with_equal_func(paths, *name, is_file_of, NULL)) {
            fail_input(error, "the catalogue has no spec \"%s\"", *name);
            return NULL;
        }
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func((GDestroyNotify)spec_free);
    for (unsigned i = 0; i < paths->len; i++) {
        if (!is_wanted(paths->pdata[i], names))
            continue;
        Spec *spec = (local ? read_local : read_embedded)(paths->pdata[i], error);
        if (!spec)
            return NULL;
        g_ptr_array_add(specs, spec);
    }
    return g_steal_pointer(&specs);
}

const char *spec_name(const Spec *spec)
{
    return json_text_at(spec->file, "spec");
}

json_t *spec_rows(const Spec *spec)
{
    return json_object_get(spec->file, "clauses");
}

static void add_claim(json_t *claims, const char *fingerprint, json_t *claimant)
{
    if (!json_object_get(claims, fingerprint))
        json_object_set_new(claims, fingerprint, json_array());
    json_array_append(json_object_get(claims, fingerprint), claimant);
}

json_t *spec_claims(const Spec *spec)
{
    json_t *claims = json_object(), *claimant, *fingerprint;
    size_t i, j;
    json_array_foreach (spec_rows(spec), i, claimant)
        json_array_foreach (json_object_get(claimant, "fingerprints"), j, fingerprint)
            add_claim(claims, json_string_value(fingerprint), claimant);
    json_array_foreach (json_object_get(spec->file, "informative"), i, claimant)
        add_claim(claims, json_text_at(claimant, "fingerprint"), claimant);
    return claims;
}

const char *claimant_name(const json_t *claimant)
{
    return json_text_at(claimant, "id") ?: "informative";
}

static void append_json(GString *text, const char *before, const json_t *value)
{
    char *line = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append_printf(text, "%s%s", before, line);
    free(line);
}

bool spec_save(const Spec *spec, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *key;
    json_t *value, *entry;
    size_t i;
    json_object_foreach (spec->file, key, value) {
        json_auto_t *name = json_string(key);
        append_json(text, text->len ? ",\n " : "{", name);
        if (!json_array_size(value)) {
            append_json(text, ": ", value);
            continue;
        }
        json_array_foreach (value, i, entry)
            append_json(text, i ? ",\n  " : ": [\n  ", entry);
        g_string_append(text, "\n ]");
    }
    g_string_append(text, "}\n");
    return file_write_text(spec->path, text->str, error);
}

bool spec_save_outline(const Spec *spec, const Document *document, GError **error)
{
    g_autoptr(GString) text = g_string_new(OUTLINE_HEADER);
    for (unsigned i = 0; i < document->sentences->len; i++) {
        const Sentence *sentence = document->sentences->pdata[i];
        g_string_append_c(text, i == 0 || sentence->kind == BLOCK_HEADING ? '\n' : ' ');
        g_string_append(text, sentence->fingerprint);
    }
    g_string_append_c(text, '\n');
    g_autofree char *path = outline_path(spec->path);
    return file_write_text(path, text->str, error);
}
