/* The spec documents that --from names. */
#pragma once

#include "specs/document.h"

typedef struct {
    char *folder;
    char *commit; /* NULL unless they came from git; then the folder is temporary */
} Documents;

/* `from` is DIR or GIT_URL[@REF]. */
Documents *documents_open(const char *from, GError **error);
void documents_free(Documents *documents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Documents, documents_free)
