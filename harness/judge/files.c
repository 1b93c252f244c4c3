/* Files that a case writes for the stack, and those that it reads as evidence. */
#include "judge/reader.h"

#include "base/files.h"
#include "base/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define ZIP_SECONDS 60

void write_file(Case *t, const char *path, const char *content)
{
    path = expand(t, path);
    if (!g_str_has_prefix(path, text(t, "%s/", t->target->home)))
        cannot_judge(t, "%s is outside the stack's home", path);
    GError *error = NULL;
    if (!folder_make(case_own(t, g_path_get_dirname(path), g_free), &error))
        case_fail_with(t, error);
    /* A service that watches its files can miss one that is renamed into place. GLib 2.74 can write in place,
     * but then keeps the tail of a longer file. */
    FILE *file = fopen(path, "we");
    bool written = file && fputs(content, file) != EOF;
    if (!file || fclose(file) != 0 || !written)
        cannot_judge(t, "cannot write %s: %s", path, g_strerror(errno));
    note_names_sent(t, text(t, "%s %s", path, content));
    t->stack_rested = false;
}

const Frame *file_as_frame(Case *t, const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_file_get_contents(expand(t, path), &bytes, &size, NULL);
    g_autofree char *content = bytes ? g_utf8_make_valid(bytes, (gssize)size) : NULL;
    json_auto_t *note = json_pack("{s:s, s:{s:o, s:o*}}", "type", "file", "data", "value", json_text(content),
                                  "json", json_loads(content ?: "", 0, NULL));
    Entry *entry = allocate(t, sizeof *entry);
    *entry = (Entry){.kind = ENTRY_VALUE, .sender = "file", .type = "file", .strict = true, .at = now()};
    entry->raw = case_own(t, json_line(note), g_free);
    entry->size = strlen(entry->raw);
    return read_entry(t, (Query){.name = text(t, "file %s", expand(t, path))}, content ? entry : NULL);
}

const char *read_file(Case *t, const char *path)
{
    return json_text_at(file_as_frame(t, path)->data, "value");
}

void zip_folder(Case *t, const char *folder, const char *archive)
{
    folder = expand(t, folder);
    archive = expand(t, archive);
    const char *draft = text(t, "%s.zip", folder);
    const char *const argv[] = {"zip", "-qr", draft, ".", NULL};
    ProcessOutput output = {0};
    GError *error = NULL;
    bool made = process_run(&(ProcessSpec){.argv = argv, .folder = folder}, ZIP_SECONDS, &output, &error) &&
                output.code == 0;
    process_output_clear(&output);
    if (error)
        case_fail_with(t, error);
    if (!made || rename(draft, archive) != 0)
        cannot_judge(t, "cannot make %s", archive);
}
