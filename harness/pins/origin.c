#include "pins/origin.h"

#include "pins/cache.h"
#include "pins/network.h"
#include "pins/text.h"
#include "pins/uv.h"

bool origin_is_ovos(const char *name)
{
    static const char *const unprefixed[] = {
        "padacioso",  "json-database",     "quebra-frases", "ahocorasick-ner",
        "mediavocab", "poorman-handshake", "z85base91",     NULL};
    return g_str_has_prefix(name, "ovos-") || g_str_has_prefix(name, "hivemind-") ||
           g_strv_contains(unprefixed, name);
}

bool origin_is_essential(const char *name)
{
    return g_strv_contains(
        (const char *[]){"ovos-core", "ovos-messagebus", "ovos-bus-client", "ovos-workshop", NULL}, name);
}

/* Their metadata names no repository, or one that has moved. */
static const char *const misplaced[][2] = {
    {"ahocorasick-ner", GITHUB "/TigreGotico/ahocorasick-ner"},
    {"ovos-media-classifier", GITHUB "/OpenVoiceOS/ovos-media-classifier"},
    {"ovos-phal-plugin-tools", GITHUB "/OpenVoiceOS/ovos-PHAL-plugin-tools"},
};

char *origin_in_metadata(const char *metadata)
{
    static const char *const patterns[] = {
        "(?mi)^Project-URL: *(?:repository|source|source code|code), *(https?://\\S+)",
        "(?mi)^(?:Project-URL:[^,\\n]*,|Home-page:) *(https://github\\.com/[^/\\s]+/[^/\\s#?]+)",
        "(?mi)^(?:Project-URL: *homepage,|Home-page:) *(https?://\\S+)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *url = text_capture(patterns[i], metadata);
        if (url)
            return text_replace("(/(tree|blob)/.*|/+)$", url, "");
    }
    return NULL;
}

static char *release_metadata(const char *name, const char *release, const Toolchain *tools, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_auto(ProcessOutput) output = {0};
    const char *install[] = {"pip",      "install",     "-q",       "--no-deps", "--prerelease=allow",
                             "--python", tools->python, "--target", "site",      release,
                             NULL};
    if (!scratch || !toolchain_admit(tools, release, error) ||
        !uv_confined(tools, scratch, NULL, install, &output, error))
        return NULL;
    g_autofree char *path = scratch_find(scratch, "site/*.dist-info/METADATA");
    if (path)
        return file_read_text(path, REQUIREMENTS_MAX_BYTES, error);
    g_autofree char *tail = text_tail(output.err);
    if (strstr(output.err, "not found in the package registry"))
        fail_input(error, "unknown package: neither the lock nor the package index has %s", name);
    else
        fail_trouble(error, "cannot read the metadata of %s:\n%s", release, tail);
    return NULL;
}

static char *released_origin(const char *name, const char *version, const Toolchain *tools, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(misplaced); i++)
        if (g_str_equal(name, misplaced[i][0]))
            return g_strdup(misplaced[i][1]);
    g_autofree char *release = g_strconcat(name, version ? "==" : NULL, version, NULL);
    g_autofree char *remembered = cache_slot("origins", release);
    char *url = NULL;
    if (version && g_file_get_contents(remembered, &url, NULL, NULL))
        return url;
    g_autofree char *metadata = release_metadata(name, release, tools, error);
    if (!metadata)
        return NULL;
    url = origin_in_metadata(metadata);
    if (!url)
        fail_input(error, "the metadata of %s names no repository; write \"%s @ git+URL@REF\"", release,
                   name);
    else if (version)
        file_write_text(remembered, url, NULL);
    return url;
}

char *origin_of(const Lock *lock, const char *name, const Toolchain *tools, GError **error)
{
    const Requirement *entry = lock_find(lock, name);
    if (entry && entry->url && !lock_entry_is_snapshot(entry))
        return g_strdup(entry->url);
    g_autofree char *url = released_origin(name, entry && !entry->url ? entry->version : NULL, tools, error);
    if (!url || !g_str_has_prefix(url, GITHUB "/"))
        return g_steal_pointer(&url);
    g_autofree char *forge = network_forge();
    return g_strconcat(forge, url + strlen(GITHUB), NULL);
}
