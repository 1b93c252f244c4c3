/* The spec documents that --from names. */
#pragma once

#include "specs/document.h"

#define DOCUMENTS_USAGE "DIR|GIT_URL[@REF]"

typedef struct {
    char *folder;
    char *commit;  /* NULL unless they came from git */
    char *scratch; /* holds their checkout */
} Documents;

/* `from` is a folder, GIT_URL[@REF], or a checkout's folder with @REF. */
Documents *documents_open(const char *from, GError **error);
void documents_free(Documents *documents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Documents, documents_free)

/* The caller frees it. */
Document *documents_read(const Documents *documents, const char *spec, const char *name, GError **error);
