#include "cli/commands.h"
#include "judge/registry.h"
#include "matrix/catalogue.h"
#include "report/text.h"

#include <stdio.h>

static void put_row(GString *out, const json_t *row, int width)
{
    const char *state = suite_find(field(row, "id")) || row_needs_subject(row) ? "suite"
                        : json_object_get(row, "exempt")                       ? "exempt"
                                                                               : "untested";
    g_string_append_printf(out, "%-*s  %-8s  %-8s  ", width, field(row, "id"), field(row, "level"), state);
    put_line(out, field(row, "summary"), SIZE_MAX);
    g_string_append_c(out, '\n');
}

ExitCode command_list(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) selectors = NULL;
    gboolean untested = false;
    const GOptionEntry options[] = {{"untested", 0, 0, G_OPTION_ARG_NONE, &untested,
                                     "Only the clauses that have no suite and no exemption", NULL},
                                    G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, "[SELECTOR...]", (const GOptionEntry *[]){options, NULL}, &selectors, &error))
        return error_report(error);
    json_auto_t *catalogue = catalogue_load(&error);
    json_auto_t *rows =
        catalogue ? catalogue_select(catalogue, (const char *const *)selectors, &error) : NULL;
    if (!rows)
        return error_report(error);

    int width = 0;
    EACH_ITEM (row, rows)
        width = MAX(width, (int)strlen(field(row, "id")));
    g_autoptr(GString) out = g_string_new(NULL);
    EACH_ITEM (row, rows)
        if (!untested || !(suite_find(field(row, "id")) || json_object_get(row, "exempt")))
            put_row(out, row, width);
    fputs(out->str, stdout);
    return EXIT_CLEAN;
}
