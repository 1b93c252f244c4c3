/* The input is what a service prints, which need not be UTF-8. */
#include "ovos/logs.h"
#include "tests/fuzz/input.h"

#define FRAME "  File \"/lib/core/manifest.py\", line 1, in walk"
#define RAISED "RuntimeError: it changed"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_auto_t *sites = json_pack("[{s:s, s:s, s:s, s:s}]", "gap", "race", "module", "core.manifest",
                                   "function", "walk", "error", "RuntimeError: *changed");
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(TracebackReader) reader = {0};
    bool in_place = false;
    for (char **line = lines; *line; line++) {
        g_autofree char *marked = g_strdup_printf(" - %s - ", log_level(*line) ?: "ERROR");
        g_assert_true(!log_level(*line) == !strstr(*line, marked));
        log_shows_exhaustion(*line);
        /* A race voids attempts, so nothing else may pass for it. */
        if (traceback_read(&reader, *line, sites))
            g_assert_true(in_place && g_str_has_prefix(*line, "RuntimeError: ") &&
                          g_str_has_suffix(*line, "changed"));
        in_place = **line == ' ' &&
                   (in_place || (strstr(*line, "/core/manifest") && g_str_has_suffix(*line, ", in walk")));
    }
    /* And nothing that came before hides it. */
    traceback_read(&reader, FRAME, sites);
    g_assert_cmpstr(traceback_read(&reader, RAISED, sites), ==, "race");
    return 0;
}
