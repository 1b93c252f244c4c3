/* Lines of pip's requirements syntax. */
#pragma once

#include "base/error.h"
#include "base/names.h"

#define REQUIREMENTS_MAX_BYTES ((size_t)4 << 20)

/* Every string may be NULL, and belongs to the requirement. */
typedef struct {
    char *name;       /* normalised; NULL for a bare git URL */
    char *extras;     /* "[a,b]" */
    char *specifiers; /* ">=1,<2" */
    char *version;    /* if the specifiers name exactly one; for a git pin, once it is built */
    char *marker;
    char *hashes;   /* separated by spaces */
    char *url;      /* of a git repository */
    char *login;    /* the "user:password" that the URL held; never written or printed */
    char *revision; /* what follows the URL's "@": in a lock, a commit */
    char *ref;      /* what that commit was found by */
    char *via;      /* the packages that need it; NULL if it is wanted for itself */
    char *origin;   /* "FILE:LINE" */
} Requirement;

Requirement *requirement_copy(const Requirement *requirement);
void requirement_free(Requirement *requirement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Requirement, requirement_free)

/* One requirement, with no comment. */
Requirement *requirement_parse(const char *text, GError **error);

/* A whole file, as an array of Requirement. Errors name `path` and the line. */
GPtrArray *requirements_parse(const char *text, const char *path, GError **error);

/* An empty array that owns its requirements. */
GPtrArray *requirements_new(void);

/* Borrowed: the last of a normalised name, or NULL. */
Requirement *requirements_find(const GPtrArray *requirements, const char *name);
