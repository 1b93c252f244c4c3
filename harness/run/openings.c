#include "run/openings.h"

#include "base/files.h"
#include "sandbox/grant.h"
#include "sandbox/refusals.h"

#include <string.h>

#define LOG_BYTES ((size_t)1 << 20)

/* A model often has its settings beside it, as voice.onnx has voice.onnx.json. */
static void open_with_companions(json_t *paths, const char *path)
{
    paths_add_guess(paths, path);
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *stem = g_strconcat(name, ".", NULL);
    g_autoptr(GDir) entries = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *other; entries && (other = g_dir_read_name(entries));) {
        g_autofree char *beside = g_build_filename(folder, other, NULL);
        if (g_str_has_prefix(other, stem))
            paths_add_guess(paths, beside);
    }
}

/* A folder at the top, such as /tmp or /media, is a place to look in, not a thing that was given. */
static void open_named(json_t *paths, json_t *value)
{
    const char *text = json_string_value(value);
    if (text && g_regex_match_simple("^/[^/]+/[^/]", text, G_REGEX_RAW, 0))
        open_with_companions(paths, text);
    EACH_ITEM (item, value)
        open_named(paths, item);
    EACH_MEMBER (key, member, value)
        open_named(paths, member);
}

json_t *openings_for_services(const Toolchain *tools, const RunRequest *request)
{
    json_t *paths = json_deep_copy(tools->readable);
    paths_add(paths, request->environment->folder);
    if (request->skill_environment)
        paths_add(paths, request->skill_environment->folder);
    open_named(paths, (json_t *)request->config);
    return paths;
}

/* A program in a virtual environment needs the rest of that. */
static void open_program(json_t *paths, const char *word)
{
    g_autofree char *program = g_find_program_in_path(word);
    g_autofree char *settings = program ? g_canonicalize_filename("../../pyvenv.cfg", program) : NULL;
    g_autofree char *top =
        settings && g_file_test(settings, G_FILE_TEST_EXISTS) ? g_path_get_dirname(settings) : NULL;
    if (program)
        paths_add_guess(paths, top ?: program);
}

json_t *openings_for_commands(const RunRequest *request)
{
    json_t *paths = json_deep_copy(request->readable);
    if (json_object_size(request->commands))
        paths_add_guess(paths, ".");
    EACH_MEMBER (service, command, request->commands) {
        g_auto(GStrv) words = NULL;
        g_shell_parse_argv(json_string_value(command), NULL, &words, NULL);
        open_program(paths, words[0]);
        for (char **word = words; *word; word++)
            paths_add_guess(paths, **word == '-' && strchr(*word, '=') ? strchr(*word, '=') + 1 : *word);
    }
    return paths;
}

static void look_into(json_t *found, const char *text, const json_t *open, const char *who)
{
    g_autofree char *refusal = text ? refusal_in(text, open, who) : NULL;
    if (refusal)
        json_object_set_new(found, refusal, json_text(refusal));
}

json_t *openings_missed(const RunRequest *request, const GPtrArray *records)
{
    json_auto_t *found = json_object();
    g_autofree char *logs = g_build_filename(request->out, "logs", NULL);
    g_autoptr(GDir) stacks = g_dir_open(logs, 0, NULL);
    for (const char *stack; stacks && (stack = g_dir_read_name(stacks));) {
        g_autofree char *folder = g_build_filename(logs, stack, NULL);
        g_autoptr(GDir) services = g_dir_open(folder, 0, NULL);
        for (const char *name; services && (name = g_dir_read_name(services));) {
            g_autofree char *path = g_build_filename(folder, name, NULL), *log = file_head(path, LOG_BYTES);
            g_autofree char *service = g_strndup(name, strcspn(name, "."));
            look_into(found, log,
                      json_object_get(request->commands, service) ? request->command_readable
                                                                  : request->readable,
                      service);
        }
    }
    /* What a puppet caught, or what kept a service from starting, is in no log. */
    bool logged = json_object_size(found);
    EACH_OF (const Record, record, records) {
        look_into(found, logged || record->status != STATUS_ERROR ? NULL : record->reason,
                  request->command_readable, "a service");
        look_into(found, logged ? NULL : record->traceback, request->command_readable, "a service");
    }
    json_t *sentences = json_array();
    EACH_MEMBER (key, sentence, found)
        json_array_append(sentences, sentence);
    return sentences;
}
