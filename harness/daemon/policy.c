#include "daemon/policy.h"

#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "pins/network.h"
#include "pins/pin.h"

enum {
    MOST_PINS = 32,
    MOST_SELECTORS = 200,
    LONGEST_WORD = 500
};

bool policy_url_is_under(const char *url, const char *owner)
{
    size_t length = strlen(owner) - g_str_has_suffix(owner, "/");
    /* Plain names only: a server may resolve dots, escapes and queries to somewhere else. */
    return g_ascii_strncasecmp(url, owner, length) == 0 &&
           g_regex_match_simple("^(/(?!\\.+(/|$))[A-Za-z0-9_.-]+)*/?$", url + length,
                                G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}

static bool check_url(const Settings *settings, const Pin *pin, GError **error)
{
    /* The owners of the built-in lock's own packages. */
    static const char *const trusted[] = {"OpenVoiceOS", "JarbasHiveMind", "TigreGotico"};
    g_autofree char *forge = network_forge();
    bool allowed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(trusted); i++) {
        g_autofree char *owner = g_strjoin("/", forge, trusted[i], NULL);
        allowed |= policy_url_is_under(pin->wanted->url, owner);
    }
    for (char **owner = settings->owners; *owner; owner++)
        allowed |= policy_url_is_under(pin->wanted->url, *owner);
    return allowed || fail_input(error, "%s: the repository %s is not allowed here; see `serve --allow`",
                                 pin->text, pin->wanted->url);
}

static bool check_folder(const Settings *settings, const Pin *pin, GError **error)
{
    g_autofree char *path =
        pin->folder ? g_strdup(pin->folder) : g_filename_from_uri(pin->wanted->url, NULL, NULL);
    g_autofree char *real =
        path && (pin->folder || !strchr(pin->wanted->url, '%')) ? realpath(path, NULL) : NULL;
    g_autofree char *inner = real ? g_strconcat(real, "/", NULL) : NULL;
    for (char **folder = settings->folders; inner && *folder; folder++) {
        g_autofree char *root = realpath(*folder, NULL),
                        *outer = root ? g_build_filename(root, "/", NULL) : NULL;
        if (outer && g_str_has_prefix(inner, outer))
            return true;
    }
    return fail_input(error, "%s: this local path is not allowed here; see `serve --allow-folder`",
                      pin->text);
}

/* With no toolchain, a repository that only its package's metadata names is let through for now. */
static bool check_pin(const Settings *settings, const Lock *lock, const char *text, const Toolchain *tools,
                      GError **error)
{
    g_autoptr(Pin) pin = pin_parse(text, error);
    if (!pin)
        return false;
    const Requirement *wanted = pin->wanted;
    if (wanted->login)
        return fail_input(error, "%s: a job is public, so its pins may hold no credentials", pin->text);
    if (wanted->url)
        return g_str_has_prefix(wanted->url, "file:") ? check_folder(settings, pin, error)
                                                      : check_url(settings, pin, error);
    /* Anyone can publish a package, under an ovos- name too. */
    if (!lock_find(lock, wanted->name))
        return fail_input(error, "%s: only the packages of the lock are allowed by name", pin->text);
    return pin->kind == PIN_RELEASE || !tools ||
           (pin_locate(pin, lock, tools, error) && check_url(settings, pin, error));
}

static bool check_pins(const Settings *settings, const json_t *pins, const Toolchain *tools, GError **error)
{
    if (json_array_size(pins) == 0)
        return true;
    g_autoptr(Lock) lock = lock_load(settings->pins, error);
    EACH_ITEM (pin, pins)
        if (!lock || !check_pin(settings, lock, json_string_value(pin), tools, error))
            return false;
    return true;
}

bool policy_vet_pins(const Settings *settings, const json_t *pins, GError **error)
{
    if (json_array_size(pins) == 0)
        return true;
    g_autoptr(Toolchain) tools = toolchain_new(&settings->toolchain, NULL, NULL, error);
    return tools && check_pins(settings, pins, tools, error);
}

static bool check_words(json_t *request, const char *name, size_t most, GError **error)
{
    const json_t *words = list_at(request, name);
    if (json_array_size(words) > most)
        return fail_input(error, "a job takes at most %zu %s", most, name);
    EACH_ITEM (word, words) {
        const char *text = json_string_value(word);
        if (!text || strlen(text) != json_string_length(word) || strlen(text) > LONGEST_WORD ||
            !g_regex_match_simple("^[^-\\s\\p{C}]\\P{C}*$", text, G_REGEX_DOLLAR_ENDONLY, 0))
            return fail_input(
                error,
                "each of \"%s\" must be one line of at most %d characters that does not start with `-`", name,
                LONGEST_WORD);
    }
    return true;
}

static bool check_selectors(const json_t *selectors, GError **error)
{
    g_autofree const char **texts = texts_of(selectors);
    json_auto_t *catalogue = catalogue_load(error);
    json_auto_t *rows = catalogue ? catalogue_select(catalogue, texts, error) : NULL;
    return rows != NULL;
}

static bool check_kind(const json_t *request, GError **error)
{
    if (field_is(request, "kind", "nightly") &&
        field_size(request, "pins") + field_size(request, "selectors"))
        return fail_input(error, "a nightly job takes its pins and selectors from the targets file");
    return !field_is(request, "kind", "preflight") || field_size(request, "pins") ||
           fail_input(error, "a preflight job needs \"pins\"");
}

static const Shape request_shape = {
    .closed = true,
    .members = (const Shape[]){{"kind", JSON_STRING, .choices = NAMES("run", "preflight", "nightly")},
                               {"selectors", JSON_ARRAY, .optional = true},
                               {"pins", JSON_ARRAY, .optional = true},
                               {0}}};

json_t *policy_read_request(const Settings *settings, const char *body, GError **error)
{
    json_auto_t *request = json_read_text(body, "the body", error);
    if (!request || !shape_check(request, &request_shape, NULL, error) ||
        !check_words(request, "selectors", MOST_SELECTORS, error) ||
        !check_words(request, "pins", MOST_PINS, error) || !check_kind(request, error) ||
        !check_selectors(json_object_get(request, "selectors"), error) ||
        !check_pins(settings, json_object_get(request, "pins"), NULL, error))
        return NULL;
    return json_incref(request);
}
