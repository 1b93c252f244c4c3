#include "ovos/logs.h"

#include "matrix/fields.h"

#define FRAME_START "  File \""
#define BEFORE_FUNCTION ", in "

const char *log_level(const char *line)
{
    static const char *const levels[] = {"DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"};
    for (const char *at = line; (at = strstr(at, " - ")); at++)
        for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
            if (g_str_has_prefix(at + 3, levels[i]) && g_str_has_prefix(at + 3 + strlen(levels[i]), " - "))
                return levels[i];
    return NULL;
}

bool log_shows_exhaustion(const char *line)
{
    for (const char *const *sign =
             NAMES("can't start new thread", "MemoryError", "[Errno 12] Cannot allocate",
                   "[Errno 24] Too many open", "[Errno 28] No space left");
         *sign; sign++)
        if (strstr(line, *sign))
            return true;
    return false;
}

void traceback_reader_clear(TracebackReader *reader)
{
    g_clear_pointer(&reader->path, g_free);
    g_clear_pointer(&reader->function, g_free);
}

/* Before Python 3.12 a comprehension has a frame of its own, which counts as its function's. */
static void read_frame(TracebackReader *reader, const char *line)
{
    const char *path = line + strlen(FRAME_START), *function = g_strrstr(line, BEFORE_FUNCTION);
    function = function ? function + strlen(BEFORE_FUNCTION) : "";
    if (g_strv_contains(NAMES("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"), function))
        return;
    traceback_reader_clear(reader);
    *reader = (TracebackReader){g_strndup(path, strcspn(path, "\"")), g_strdup(function)};
}

static bool is_module(const char *path, const char *module)
{
    g_autofree char *folder = g_strdelimit(g_strconcat("/", module, NULL), ".", '/');
    const char *found = g_strrstr(path, folder);
    return found && g_strv_contains(NAMES(".py", "/__init__.py"), found + strlen(folder));
}

const char *traceback_read(TracebackReader *reader, const char *line, const json_t *sites)
{
    if (g_str_has_prefix(line, FRAME_START))
        read_frame(reader, line);
    if (*line == ' ')
        return NULL;
    const char *gap = NULL;
    EACH_ITEM (site, sites) {
        bool raised = reader->path && field_is(site, "function", reader->function) &&
                      is_module(reader->path, field(site, "module")) &&
                      g_pattern_match_simple(field(site, "error"), line);
        if (raised || (json_text_at(site, "logged") && g_pattern_match_simple(field(site, "logged"), line)))
            gap = field(site, "gap");
    }
    traceback_reader_clear(reader);
    return gap;
}
