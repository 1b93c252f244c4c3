#include "cli/documents.h"

Documents *documents_open(const char *from, GError **error)
{
    if (!g_file_test(from, G_FILE_TEST_IS_DIR)) {
        fail_input(error, "--from %s: there is no such folder", from);
        return NULL;
    }
    Documents *documents = g_new0(Documents, 1);
    documents->folder = g_strdup(from);
    return documents;
}

void documents_free(Documents *documents)
{
    g_free(documents->folder);
    g_free(documents->commit);
    g_free(documents);
}
