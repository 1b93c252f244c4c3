/* One service's process, and the thread that reads its output and notices its end. */
#include "stack/private.h"

#include "base/clock.h"
#include "base/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_LOG_LINE 65536
#define TAIL_LINES 20
#define FLUSH_SECONDS 0.5

void member_heed_line(Member *member, TracebackReader *tracebacks, const char *line)
{
    Stack *stack = member->stack;
    const char *gap = traceback_read(tracebacks, line, stack->spec.races);
    if (gap)
        transcript_note(stack->transcript, ENTRY_RACE, member->service->name, gap, NULL, NULL);
    if (log_shows_exhaustion(line)) {
        g_autofree char *detail = g_strdup_printf(" (%.200s)", line);
        trouble_declare(stack, TROUBLE_EXHAUSTION, member, detail);
    }
}

static void on_line(const char *line, size_t length, void *data)
{
    Member *member = data;
    const char *name = member->service->name;
    g_autofree char *own = member->stack->spec.debug ? debug_with_own_paths(member->stack, line) : NULL;
    json_t *note = json_pack("{s:o, s:s*}", "line", json_text(own ?: line), "level", log_level(line));
    if (transcript_note(member->stack->transcript, ENTRY_LOG, name, name, note, NULL)) {
        fwrite(own ?: line, 1, own ? strlen(own) : length, member->log);
        fputc('\n', member->log);
    }
    member_heed_line(member, &member->tracebacks, line);
}

char *member_log_tail(const Member *member)
{
    Transcript *transcript = member->stack->transcript;
    GString *tail = g_string_new(NULL);
    for (size_t seq = transcript_length(transcript), lines = 0; seq-- > 0 && lines < TAIL_LINES;) {
        const Entry *entry = transcript_at(transcript, seq);
        if (entry->kind != ENTRY_LOG || !g_str_equal(entry->sender, member->service->name))
            continue;
        json_auto_t *json = entry_parse(entry);
        g_autofree char *line = g_utf8_substring(
            json_text_at(json, "data.line"), 0, MIN(400, g_utf8_strlen(json_text_at(json, "data.line"), -1)));
        g_string_prepend(g_string_prepend(tail, line), "\n  ");
        lines++;
    }
    return g_string_free(g_string_prepend(tail, tail->len ? "The end of its log:" : "Its log is empty."),
                         false);
}

static bool is_unwatched(const Member *member)
{
    const Profile *profile = member->stack->spec.profile;
    return profile && profile->unwatched & member->service->bit;
}

static void *read_output(void *data)
{
    Member *member = data;
    Stack *stack = member->stack;
    pthread_setname_np(pthread_self(), "log");
    g_autoptr(GString) pending = g_string_new(NULL);
    for (double flushed = 0; lines_read(member->output, pending, LONGEST_LOG_LINE, on_line, member);) {
        if (clock_now() > flushed + FLUSH_SECONDS) {
            fflush(member->log);
            flushed = clock_now();
        }
    }

    int code = 0;
    process_wait(member->process, -1, &code);
    traceback_reader_clear(&member->tracebacks);
    pthread_mutex_lock(&stack->lock);
    bool died = !member->stopping;
    pthread_mutex_unlock(&stack->lock);
    g_autofree char *detail = g_strdup_printf(" with exit code %d", code);
    if (died)
        trouble_declare(stack, TROUBLE_DEATH, member, detail);
    if (is_unwatched(member))
        transcript_note(stack->transcript, ENTRY_LINK, member->service->name, "exited",
                        json_pack("{s:i}", "code", code), NULL);
    return NULL;
}

static GStrv command_of(const Member *member, GError **error)
{
    const StackSpec *spec = &member->stack->spec;
    const Service *service = member->service;
    const char *swapped = json_text_at(spec->commands, service->name);
    const char *python =
        service->bit & SKILL_SERVICES && spec->skills_python ? spec->skills_python : spec->python;
    if (!swapped)
        return g_strdupv((char *[]){(char *)python, "-m", (char *)service->module, NULL});

    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(swapped, NULL, &words, error))
        return NULL;
    for (char **word = words; *word; word++) {
        char *expanded = template_text(*word, stack_lookup, member->stack, error);
        if (!expanded)
            return NULL;
        g_free(*word);
        *word = expanded;
    }
    return g_steal_pointer(&words);
}

static Process *launch(const Member *member, const char *const *command, const json_t *environment, int out,
                       GError **error)
{
    const StackSpec *spec = &member->stack->spec;
    const Service *service = member->service;
    g_auto(GStrv) variables = stack_environment(member->stack, service, environment);
    const char *const *env = (const char *const *)variables;
    bool swapped = json_object_get(spec->commands, service->name);
    g_auto(Descriptor) ruleset = stack_ruleset(member->stack, swapped, error);
    if (ruleset < 0)
        return NULL;
    Process *process = NULL;
    if (spec->preloader >= 0 && !swapped && g_str_equal(command[0], spec->python) &&
        preloader_can_set(environment) &&
        preloader_can_set(json_object_get(member->stack->env, service->name)))
        process = preloader_fork(spec->preloader, &(ForkSpec){service->module, spec->home, env, out, ruleset,
                                                              spec->means.network});
    /* A command of the user's may hold paths from where the user stands. */
    ProcessSpec afresh = {.argv = command,
                          .env = env,
                          .folder = swapped ? NULL : spec->home,
                          .out = out,
                          .err = out,
                          .ruleset = ruleset};
    return process ?: process_start(&afresh, error);
}

bool member_start(Member *member, const json_t *environment, GError **error)
{
    Stack *stack = member->stack;
    g_auto(GStrv) command = command_of(member, error);
    if (!command)
        return false;
    g_autofree char *log = g_strdup_printf("%s/%s.log", stack->spec.log_folder, member->service->name);
    int ends[2];
    if (!(member->log = fopen(log, "ae")) || pipe2(ends, O_CLOEXEC) != 0)
        return fail_trouble(error, "cannot write %s: %s", log, g_strerror(errno));

    member->process = launch(member, (const char *const *)command, environment, ends[1], error);
    close(ends[1]);
    member->output = ends[0];
    pthread_mutex_lock(&stack->lock);
    member->stopping = is_unwatched(member);
    pthread_mutex_unlock(&stack->lock);
    member->pid = member->process ? process_pid(member->process) : 0;
    if (member->process && pthread_create(&member->reader, NULL, read_output, member) == 0)
        return true;
    if (member->process)
        fail_trouble(error, "cannot start a thread for %s", member->service->name);
    g_clear_pointer(&member->process, process_free);
    close(ends[0]);
    return false;
}

void member_stop(Member *member)
{
    if (member->process) {
        pthread_mutex_lock(&member->stack->lock);
        member->stopping = true;
        member->connected = false;
        pthread_mutex_unlock(&member->stack->lock);
        process_kill(member->process);
        pthread_join(member->reader, NULL);
        g_clear_pointer(&member->process, process_free);
        close(member->output);
        member->pid = 0;
    }
    g_clear_pointer(&member->log, fclose);
}
