/* What a case does to the stack's processes and files. */
#include "judge/case.h"

#include "base/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define ZIP_SECONDS 60

static const Service *own_service(Case *t, ServiceSet bit)
{
    if (!t->info.alone || !(t->info.needs & bit) || !service_of(bit))
        cannot_judge(t, "only a case that runs alone, and needs the service, may stop or start it");
    return service_of(bit);
}

void kill_service(Case *t, ServiceSet service)
{
    t->killed_a_service = true;
    stack_kill_service(t->stack, own_service(t, service));
    note_sent(t, text(t, "SIGKILL to %s", service_of(service)->name));
    let_bus_forget_client(t);
}

void start_service(Case *t, ServiceSet service, const char *environment)
{
    GError *error = NULL;
    if (!stack_start_service(t->stack, own_service(t, service), parse(t, environment ?: "{}"), &error))
        case_fail_with(t, error);
    note_sent(t, text(t, "start of %s", service_of(service)->name));
}

void write_file(Case *t, const char *path, const char *content)
{
    path = expand(t, path);
    if (!g_str_has_prefix(path, text(t, "%s/", stack_spec(t->stack)->home)))
        cannot_judge(t, "%s is outside the stack's home", path);
    GError *error = NULL;
    if (!folder_make(case_own(t, g_path_get_dirname(path), g_free), &error))
        case_fail_with(t, error);
    /* OVOS watches its files, and misses one that is renamed into place. GLib 2.74 can write in place, but
     * then keeps the tail of a longer file. */
    FILE *file = fopen(path, "we");
    bool written = file && fputs(content, file) != EOF;
    if (!file || fclose(file) != 0 || !written)
        cannot_judge(t, "cannot write %s: %s", path, g_strerror(errno));
    t->stack_rested = false;
}

const char *read_own_file(Case *t, const char *path)
{
    char *content = NULL;
    g_file_get_contents(expand(t, path), &content, NULL, NULL);
    return case_own(t, content, g_free);
}

const Frame *look_at_file(Case *t, const char *path)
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
    Reading *reading = view_read(t, NULL, NULL, text(t, "file %s", expand(t, path)));
    return frame_of(t, view_report(t, reading, content ? entry : NULL));
}

const char *read_file(Case *t, const char *path)
{
    if (!t->trial)
        return read_own_file(t, path);
    return json_string_value(consult(look_at_file(t, path)->data, "value"));
}

bool judges_subject(Case *t)
{
    return stack_spec(t->stack)->subject != NULL;
}

const json_t *configured(Case *t, const char *path)
{
    return json_at(case_own_json(t, json_load_file(expand(t, "$config/mycroft/mycroft.conf"), 0, NULL)),
                   path);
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
