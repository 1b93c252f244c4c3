#include "cli/documents.h"

#include "pins/cache.h"
#include "pins/remote.h"
#include "pins/store.h"
#include "pins/text.h"

#include <string.h>

/* As git+URL[@REF]; NULL if it is neither a URL nor FOLDER@REF. */
static char *git_address(const char *from)
{
    if (strstr(from, "://"))
        return g_strconcat(g_str_has_prefix(from, "git+") ? "" : "git+", from, NULL);
    const char *ref = strrchr(from, '@');
    g_autofree char *folder = ref ? g_strndup(from, ref - from) : NULL;
    if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return NULL;
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL), *url = file_url(absolute);
    return g_strconcat("git+", url, ref, NULL);
}

static bool check_out(Documents *documents, const char *from, GError **error)
{
    g_autofree char *address = git_address(from);
    g_autoptr(Requirement) source = address ? requirement_parse(address, NULL) : NULL;
    if (!source) {
        g_autofree char *safe = text_without_logins(from);
        return fail_input(
            error, "--from %s: neither a folder nor a git URL such as https://HOST/REPOSITORY@REF", safe);
    }
    documents->commit = remote_resolve(source, source->revision, &(Toolchain){0}, error);
    documents->scratch = documents->commit ? scratch_new(error) : NULL;
    if (!documents->scratch)
        return false;
    documents->folder = g_build_filename(documents->scratch, "documents", NULL);
    return store_export(documents->commit, documents->folder, error);
}

Documents *documents_open(const char *from, GError **error)
{
    g_autoptr(Documents) documents = g_new0(Documents, 1);
    if (g_file_test(from, G_FILE_TEST_IS_DIR))
        documents->folder = g_strdup(from);
    else if (!check_out(documents, from, error))
        return NULL;
    return g_steal_pointer(&documents);
}

void documents_free(Documents *documents)
{
    g_clear_pointer(&documents->scratch, scratch_free);
    g_free(documents->folder);
    g_free(documents->commit);
    g_free(documents);
}

Document *documents_read(const Documents *documents, const char *spec, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(documents->folder, name, NULL);
    /* Anyone can open a pull request, and a link in it could have a file of this machine quoted. */
    if (documents->commit &&
        (g_file_test(path, G_FILE_TEST_IS_SYMLINK) || !g_file_test(path, G_FILE_TEST_EXISTS))) {
        fail_input(error, "the document of %s: commit %.12s has no plain file %s", spec, documents->commit,
                   name);
        return NULL;
    }
    Document *document = document_read(documents->folder, name, error);
    if (!document)
        g_prefix_error(error, "the document of %s: ", spec);
    return document;
}
