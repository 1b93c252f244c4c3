#include "report/report.h"

#include "base/files.h"
#include "report/formats.h"

/* Takes the text. */
static bool write_text(const char *folder, const char *name, char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *owned = text;
    return file_write_text(path, owned, error);
}

bool report_write(const char *folder, const json_t *results, const json_t *comparison, GError **error)
{
    g_autofree char *results_path = g_build_filename(folder, "results.json", NULL);
    g_autofree char *comparison_path = g_build_filename(folder, "comparison.json", NULL);
    if (!comparison)
        remove(comparison_path);
    return json_write_file(results_path, results, error) &&
           (!comparison || json_write_file(comparison_path, comparison, error)) &&
           write_text(folder, "junit.xml", junit_text(results), error) &&
           write_text(folder, "summary.md", markdown_summary(results, comparison), error) &&
           write_text(folder, "report.html", html_report(results, comparison), error);
}
