#include "pins/resolve.h"

#include "pins/origin.h"
#include "pins/text.h"
#include "pins/uv.h"
#include "pins/wheel.h"

#include <string.h>

#define CONFLICT "these pins cannot be installed together"

/* What changes between attempts. */
typedef struct {
    const Resolution *resolution;
    const Toolchain *tools;
    Scratch *scratch;
    GPtrArray *wanted;       /* the resolution's */
    GHashTable *prereleases; /* names */
    const char *oldest_python;
} Attempt;

static void attempt_clear(Attempt *attempt)
{
    g_clear_pointer(&attempt->scratch, scratch_free);

    g_hash_table_unref(attempt->prereleases);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

/* Allowing all pre-releases would drag in third parties'.  */
static bool allow_prereleases(Attempt *attempt, GPtrArray *requirements)
{
    bool more = false;
    for (unsigned i = 0; i < requirements->len && !attempt->resolution->finals; i++) {
        const char *name = ((Requirement *)requirements->pdata[i])->name;
        if (origin_is_ovos(name))
            more |= g_hash_table_add(attempt->prereleases, g_strdup(name));
    }
    return more;
}

static char *preferences(const Resolution *resolution)
{
    g_autoptr(Lock) releases = lock_new("");
    for (unsigned i = 0; i < resolution->lock->entries->len && !resolution->newest; i++) {
        const Requirement *entry = resolution->lock->entries->pdata[i];
        const Requirement *wanted = requirements_find(resolution->wanted, entry->name);
        if (!entry->url && !(wanted && wanted->url))
            g_ptr_array_add(releases->entries, requirement_copy(entry));
    }
    return lock_text(releases);
}

static bool write_input(const Attempt *attempt, GString *question, const char *name, const char *text,
                        GError **error)
{
    g_string_append_printf(question, "%s\n%s\n", name, text);
    return scratch_write(attempt->scratch, name, text, error);
}

/* `question` receives them too. */
static bool write_inputs(const Attempt *attempt, GString *question, GError **error)
{
    const Lock *lock = attempt->resolution->lock;
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GString) overrides = g_string_new(NULL);
    g_autoptr(GPtrArray) plain_overrides = g_ptr_array_new();
    g_ptr_array_extend(plain_overrides, lock->overrides, NULL, NULL);
    for (unsigned i = 0; i < attempt->wanted->len; i++) {
        Requirement *entry = attempt->wanted->pdata[i];
        g_autofree char *line = wheel_requirement(entry, attempt->tools, error);
        if (!line)
            return false;
        g_string_append_printf(wanted, "%s\n", line);
        /* An override replaces every requirement of its package, the pin's too, so the pin takes its place.
         */
        if (entry->version &&
            g_ptr_array_remove(plain_overrides, (char *)lock_override_of(lock, entry->name)))
            g_string_append_printf(overrides, "%s\n", line);
    }
    for (unsigned i = 0; i < plain_overrides->len; i++)
        g_string_append_printf(overrides, "%s\n", (char *)plain_overrides->pdata[i]);
    g_autofree char *preferred = preferences(attempt->resolution);
    return write_input(attempt, question, "wanted", wanted->str, error) &&
           write_input(attempt, question, "overrides", overrides->str, error) &&
           write_input(attempt, question, "constraints", attempt->resolution->constraints ?: "", error) &&
           write_input(attempt, question, "resolved.txt", preferred, error);
}

static GStrv command_line(const Attempt *attempt)
{
    const Resolution *resolution = attempt->resolution;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "pip", "compile", "-q", "wanted", "-o", "resolved.txt", "--overrides",
                            "overrides", "--constraints", "constraints", "--universal", "--python",
                            attempt->tools->python, "--python-version", attempt->oldest_python,
                            "--generate-hashes", "--no-header", "--annotation-style=line", NULL);
    if (resolution->as_of)
        g_strv_builder_add_many(words, "--exclude-newer", resolution->as_of, NULL);
    if (resolution->newest)
        g_strv_builder_add(words, "--upgrade");
    for (unsigned i = 0; resolution->refreshed && i < resolution->refreshed->len; i++)
        g_strv_builder_add_many(words, "--upgrade-package", resolution->refreshed->pdata[i], NULL);
    for (unsigned i = 0; i < attempt->wanted->len; i++) {
        const Requirement *entry = attempt->wanted->pdata[i];
        if (entry->url)
            g_strv_builder_add_many(words, "--no-emit-package", entry->name, NULL);
    }
    g_autoptr(GList) names = g_hash_table_get_keys(attempt->prereleases);
    for (GList *name = names; name; name = name->next) {
        g_autofree char *option = g_strdup_printf("--prerelease-package=%s=allow", (char *)name->data);
        g_strv_builder_add(words, option);
    }
    return g_strv_builder_end(words);
}

static gboolean put_needs(const GMatchInfo *match, GString *text, void *tools)
{
    g_autofree char *address = g_match_info_fetch(match, 0), *needs = wheel_needs(address, tools);
    g_string_append(text, needs ?: address);
    return false;
}

/* Where the answer is kept, or NULL if it is not. A wheel counts only by what it needs. */
static char *slot_for(const Attempt *attempt, const char *question, GStrv words)
{
    const Resolution *resolution = attempt->resolution;
    const char *index = uv_index(attempt->tools, NULL);
    if (!index || resolution->newest || (resolution->refreshed && resolution->refreshed->len))
        return NULL;
    g_autoptr(GRegex) wheels = g_regex_new("file://\\S+\\.whl", G_REGEX_RAW, 0, NULL);
    g_autofree char *needs =
        g_regex_replace_eval(wheels, question, -1, 0, 0, put_needs, (void *)attempt->tools, NULL);
    g_autofree char *command = g_strjoinv(" ", words),
                    *key = g_strjoin("\n", attempt->tools->uv, index, command, needs, NULL);
    return cache_slot(RESOLUTIONS_FOLDER, key);
}

/* Sets `answer`, or else `complaint` if uv has one. */
static bool ask_uv(const Attempt *attempt, char **answer, char **complaint, GError **error)
{
    g_autoptr(GString) question = g_string_new(NULL);
    if (!write_inputs(attempt, question, error))
        return false;
    g_auto(GStrv) words = command_line(attempt);
    g_autofree char *slot = slot_for(attempt, question->str, words), *wheels = cache_path(WHEELS_FOLDER);
    if (slot && (*answer = file_read_text(slot, REQUIREMENTS_MAX_BYTES, NULL)))
        return true;
    g_auto(ProcessOutput) output = {0};
    if (!uv_confined(attempt->tools, attempt->scratch, wheels, (const char *const *)words, &output, error))
        return false;
    *complaint = output.code ? g_steal_pointer(&output.err) : NULL;
    g_autofree char *path = output.code ? NULL : scratch_find(attempt->scratch, "resolved.txt");
    *answer = path ? file_read_text(path, REQUIREMENTS_MAX_BYTES, NULL) : NULL;
    if (*answer && slot)
        file_write_text(slot, *answer, NULL);
    return *answer || *complaint || fail_trouble(error, "uv left no answer");
}

static Lock *read_answer(const Attempt *attempt, const char *text, GError **error)
{
    g_autoptr(GPtrArray) entries = requirements_parse(text, "uv's answer", error);
    if (!entries)
        return NULL;
    /* A build may have written the answer, and the harness fetches with the user's rights. */
    EACH_OF (const Requirement, entry, entries)
        if (entry->url && !g_regex_match_simple("^(https?|git)://", entry->url, G_REGEX_RAW, 0)) {
            fail_input(error, "a package requires %s from %s; pin that yourself", entry->name, entry->url);
            return NULL;
        }
    Lock *lock = lock_copy(attempt->resolution->lock);
    g_ptr_array_set_size(lock->entries, 0);
    for (unsigned i = 0; i < entries->len; i++) {
        Requirement *entry = requirement_copy(entries->pdata[i]);
        const Requirement *wanted = requirements_find(attempt->wanted, entry->name);
        g_clear_pointer(&entry->origin, g_free);
        if (wanted) {
            g_clear_pointer(&entry->via, g_free);
            entry->extras = entry->extras ?: g_strdup(wanted->extras);
        }
        g_ptr_array_add(lock->entries, entry);
    }
    for (unsigned i = 0; i < attempt->wanted->len; i++)
        if (((Requirement *)attempt->wanted->pdata[i])->url)
            lock_put(lock, requirement_copy(attempt->wanted->pdata[i]));
    return lock;
}

/* The wanted package of which uv says that the index has nothing that fits. */
static Requirement *unreleased(const Attempt *attempt, const char *message)
{
    g_autofree char *name =
        text_capture("(?|there are no versions of ([a-z0-9-]+)|there is no version of ([a-z0-9-]+)|"
                     "([a-z0-9-]+) was not found in the package registry)",
                     message);
    return strstr(message, "depends on") ? NULL : requirements_find(attempt->wanted, name);
}

static bool is_dispensable(const Attempt *attempt, const Requirement *wanted)
{
    const Resolution *resolution = attempt->resolution;
    if (wanted && resolution->guessed &&
        g_ptr_array_find_with_equal_func(resolution->guessed, wanted->name, g_str_equal, NULL))
        return true;
    return resolution->lenient && wanted && !wanted->specifiers && !wanted->url &&
           !origin_is_essential(wanted->name);
}

/* The last dispensable package in the conclusion of uv's proof that there is no solution. */
static Requirement *conflicting(const Attempt *attempt, const char *message)
{
    g_autofree char *conclusion = text_capture("(?s).*you require (.*?), we can conclude", message);
    g_auto(GStrv) words = g_regex_split_simple("[^a-z0-9-]+", conclusion ?: "", G_REGEX_RAW, 0);
    for (unsigned i = g_strv_length(words); i-- > 0;)
        if (is_dispensable(attempt, requirements_find(attempt->wanted, words[i])))
            return requirements_find(attempt->wanted, words[i]);
    return NULL;
}

static bool leave_out_culprit(Attempt *attempt, const char *message)
{
    g_auto(GStrv) unbuilt =
        text_match("(?s)Failed to build `([a-z0-9-]+).*was included because `([a-z0-9-]+)", message);
    Requirement *culprit = NULL;
    if (unbuilt && is_dispensable(attempt, culprit = requirements_find(attempt->wanted, unbuilt[2])))
        toolchain_say(attempt->tools, "Leaving out %s: it needs %s, which does not build here", culprit->name,
                      unbuilt[1]);
    else if (is_dispensable(attempt, culprit = unreleased(attempt, message)))
        toolchain_say(attempt->tools, "Leaving out %s: it has no release to take", culprit->name);
    else if ((culprit = conflicting(attempt, message)))
        toolchain_say(attempt->tools, "Leaving out %s: none of its releases fits the rest", culprit->name);
    return culprit && g_ptr_array_remove(attempt->wanted, culprit);
}

/* Changes the attempt so that the next may get past uv's complaint. */
static bool give_way(Attempt *attempt, const char *message)
{
    const Toolchain *tools = attempt->tools;
    if (strstr(message, "requested Python version") && attempt->oldest_python != tools->python_series) {
        toolchain_say(tools, "These pins do not fit Python " OLDEST_PYTHON "; locking for %s and later",
                      tools->python_series);
        attempt->oldest_python = tools->python_series;
        return true;
    }
    return leave_out_culprit(attempt, message);
}

static void explain_failure(const Attempt *attempt, const char *message, GError **error)
{
    g_autofree char *tail = text_tail(message);
    const Requirement *unknown = unreleased(attempt, message);
    if (unknown) {
        fail_input(error, "unknown package or version: the package index has no %s%s:\n%s", unknown->name,
                   unknown->specifiers ?: "", tail);
        if (unknown->origin)
            g_prefix_error(error, "%s: ", unknown->origin);
    } else if (strstr(message, "No solution found")) {
        fail_trouble(error, CONFLICT ":\n%s\n`--override REQUIREMENT` lifts a cap.", tail);
    } else {
        fail_trouble(error, "cannot resolve the pins:\n%s", tail);
    }
}

Lock *resolve(const Resolution *resolution, const Toolchain *tools, GError **error)
{
    if (!toolchain_admit(tools, "resolving", error))
        return NULL;
    g_auto(Attempt) attempt = {.resolution = resolution,
                               .tools = tools,
                               .scratch = scratch_new(error),
                               .wanted = resolution->wanted,
                               .prereleases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                               .oldest_python = OLDEST_PYTHON};

    allow_prereleases(&attempt, resolution->wanted);
    allow_prereleases(&attempt, resolution->lock->entries);
    while (attempt.scratch) {
        g_autofree char *answer = NULL, *complaint = NULL;
        if (!ask_uv(&attempt, &answer, &complaint, error))
            return NULL;
        if (!complaint) {
            /* A dependency that turns out to be OVOS's own may have a newer pre-release. */
            g_autoptr(Lock) lock = read_answer(&attempt, answer, error);
            if (!lock || !allow_prereleases(&attempt, lock->entries))
                return g_steal_pointer(&lock);
        } else if (!give_way(&attempt, complaint)) {
            explain_failure(&attempt, complaint, error);
            return NULL;
        }
    }
    return NULL;
}

bool resolve_found_conflict(const GError *error)
{
    return g_str_has_prefix(error->message, CONFLICT);
}
