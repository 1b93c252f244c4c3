#include "pins/requirement.h"

#include "base/version.h"
#include "pins/text.h"

#include <string.h>

#define LONGEST_LINE 200000
#define NAME "([A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?)\\s*(\\[[\\w\\s,.-]*\\])?"
#define MARKER_VALUE                                                                                       \
    "(?:'[^']*'|\"[^\"]*\"|python(?:_full)?_version|os_name|sys_platform|implementation_(?:name|version)|" \
    "platform_(?:release|system|version|machine|python_implementation))"
#define MARKER_TEST "[\\s(]*" MARKER_VALUE "\\s*(?:[<>]=?|[=!~]==?|in|not\\s+in)\\s*" MARKER_VALUE "[\\s)]*"

/* A Requirement is nothing but strings. */
#define FIELD_COUNT (sizeof(Requirement) / sizeof(char *))

Requirement *requirement_copy(const Requirement *requirement)
{
    char **fields = g_memdup2(requirement, sizeof *requirement);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        fields[i] = g_strdup(fields[i]);
    return (Requirement *)fields;
}

void requirement_free(Requirement *requirement)
{
    for (size_t i = 0; requirement && i < FIELD_COUNT; i++)
        g_free(((char **)requirement)[i]);
    g_free(requirement);
}

GPtrArray *requirements_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);
}

Requirement *requirements_find(const GPtrArray *requirements, const char *name)
{
    for (unsigned i = requirements->len; name && i-- > 0;)
        if (g_strcmp0(((Requirement *)requirements->pdata[i])->name, name) == 0)
            return requirements->pdata[i];
    return NULL;
}

static char *without_spaces(const char *text)
{
    return *text ? text_replace("\\s+", text, "") : NULL;
}

static void set_name(Requirement *requirement, const char *name, const char *extras)
{
    requirement->name = package_normalise(name);
    requirement->extras = without_spaces(extras);
}

static bool parse_git(Requirement *requirement, const char *address, GError **error)
{
    g_autofree char *safe = text_without_logins(address);
    g_auto(GStrv) parts = text_match(
        "^git\\+((?:https?|git|ssh|file)://[^/\\s]*/[^\\s@#]+)(?:@([^\\s#]+))?(?:#(\\S*))?$", safe);
    if (!parts)
        return fail_input(error, "%s is neither a release nor git+URL@REF", safe);
    if (strstr(parts[3], "subdirectory="))
        return fail_input(error, "%s: the project must be at the top of its repository", safe);
    requirement->url = g_strdup(parts[1]);
    requirement->login = text_capture("^git\\+https?://([^/\\s]*)@", address);
    if (text_is_commit(parts[2]) || !g_regex_match_simple("^[0-9a-fA-F]{40}$", parts[2], 0, 0))
        requirement->revision = *parts[2] ? g_strdup(parts[2]) : NULL;
    else
        requirement->revision = g_ascii_strdown(parts[2], -1);
    g_auto(GStrv) egg = text_match("egg=" NAME, parts[3]);
    if (egg && !requirement->name)
        set_name(requirement, egg[1], egg[2]);
    return true;
}

static bool parse_specifiers(Requirement *requirement, const char *text, GError **error)
{
    g_autofree char *bare = text_replace("^\\((.*)\\)$", text, "\\1");
    bool satisfied;
    if (!version_satisfies("0", bare, &satisfied)) {
        g_autofree char *safe = text_without_logins(text);
        return fail_input(error, "\"%s\" after %s is no version; write %s==VERSION", safe, requirement->name,
                          requirement->name);
    }
    requirement->specifiers = without_spaces(bare);
    requirement->version = text_capture("^===?([^,*]+)$", requirement->specifiers ?: "");
    return true;
}

static bool parse_body(Requirement *requirement, const char *body, GError **error)
{
    if (g_regex_match_simple("^[a-z+]+://", body, G_REGEX_RAW, 0))
        return parse_git(requirement, body, error);
    g_auto(GStrv) parts = text_match("^" NAME "\\s*(@\\s*)?(.*)$", body);
    if (!parts) {
        g_autofree char *safe = text_without_logins(body);
        return fail_input(
            error, *body == '-' ? "the option \"%s\" is not supported" : "\"%.80s\" is no requirement", safe);
    }
    set_name(requirement, parts[1], parts[2]);
    if (*parts[3] && !*parts[4])
        return fail_input(error, "nothing follows \"%s @\"; write git+URL@REF there", requirement->name);
    return *parts[3] ? parse_git(requirement, parts[4], error)
                     : parse_specifiers(requirement, parts[4], error);
}

static bool parse_hashes(Requirement *requirement, const char *text, GError **error)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s*--hash[=\\s]\\s*", text, G_REGEX_RAW, 0);
    for (char **word = words + 1; *word; word++)
        if (!g_regex_match_simple("^sha(256:[0-9a-f]{64}|384:[0-9a-f]{96}|512:[0-9a-f]{128})$", *word,
                                  G_REGEX_RAW, 0))
            return fail_input(error, "\"%.90s\" is no hash; write --hash=sha256: and 64 hex digits", *word);
    requirement->hashes = g_strjoinv(" ", words + 1);
    return true;
}

Requirement *requirement_parse(const char *text, GError **error)
{
    g_autoptr(Requirement) requirement = g_new0(Requirement, 1);
    g_autofree char *body = text_replace("^\\s*(-e|--editable)\\s+(?=git\\+)", text, "");
    char *hashes = strstr(g_strstrip(body), "--hash");
    if (hashes) {
        if (!parse_hashes(requirement, hashes, error))
            return NULL;
        *hashes = '\0';
    }
    char *marker = strchr(body, ';');
    if (marker) {
        *marker++ = '\0';
        requirement->marker = g_strdup(g_strstrip(marker));
    }
    if (!parse_body(requirement, g_strstrip(body), error))
        return NULL;
    if (requirement->url) /* its commit is its hash */
        g_clear_pointer(&requirement->hashes, g_free);
    if (marker &&
        !g_regex_match_simple("^" MARKER_TEST "(?:(?:and|or)" MARKER_TEST ")*$", marker, G_REGEX_RAW, 0)) {
        fail_input(error, "\"%.80s\" is no environment marker", marker);
        return NULL;
    }
    return g_steal_pointer(&requirement);
}

/* Cuts the comment off the line, and gives it. */
static const char *cut_comment(char *line)
{
    for (char *at = line; (at = strchr(at, '#')); at++)
        if (at == line || g_ascii_isspace(at[-1])) {
            *at = '\0';
            return g_strstrip(at + 1);
        }
    return NULL;
}

/* uv lists its files of constraints and overrides beside the packages. NULL if the list has none. */
static char *packages_among(const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    GString *packages = g_string_new(NULL);
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item) && **item != '-')
            g_string_append_printf(packages, "%s%s", packages->len ? ", " : "", *item);
    return g_string_free(packages, packages->len == 0);
}

/* A comment says what needs the package ("via ...") or, on a git pin's own line, which ref was pinned. */
static void annotate(Requirement *requirement, const char *comment, bool same_line)
{
    if (g_str_has_prefix(comment, "via ") && !strstr(comment, "-r ")) {
        g_free(requirement->via);
        requirement->via = packages_among(comment + 4);
    } else if (same_line && requirement->url && *comment) {
        requirement->ref = g_strdup(comment);
    }
}

GPtrArray *requirements_parse(const char *text, const char *path, GError **error)
{
    g_autoptr(GPtrArray) requirements = requirements_new();
    g_autofree char *plain = text_replace("\\r\\n?", text, "\n");
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    g_autoptr(GString) pending = g_string_new(NULL);
    Requirement *last = NULL;
    for (int i = 0, first = 0; lines[i]; i++) {
        const char *comment = cut_comment(lines[i]);
        char *line = g_strstrip(lines[i]);
        first = pending->len ? first : i + 1;
        g_string_append(pending, line);
        if (pending->len > LONGEST_LINE) {
            fail_input(error, "%s:%d: the line is longer than %d bytes", path, first, LONGEST_LINE);
            return NULL;
        }
        if (g_str_has_suffix(line, "\\")) {
            pending->str[pending->len - 1] = ' ';
            if (lines[i + 1])
                continue;
        }
        bool same_line = *g_strstrip(pending->str);
        if (same_line) {
            if (!(last = requirement_parse(pending->str, error))) {
                g_prefix_error(error, "%s:%d: ", path, first);
                return NULL;
            }
            last->origin = g_strdup_printf("%s:%d", path, first);
            g_ptr_array_add(requirements, last);
        }
        if (last && comment)
            annotate(last, comment, same_line);
        g_string_truncate(pending, 0);
    }
    return g_steal_pointer(&requirements);
}
