/* A list of packages as pip, uv or a person wrote it, perhaps on another machine. */
#pragma once

#include "pins/requirement.h"
#include "pins/toolchain.h"

/* Declare it g_auto. */
typedef struct {
    GPtrArray *wanted, *constraints; /* of Requirement */
    GPtrArray *folders;              /* the paths of the projects that it names, and that are here */
    GPtrArray *guessed;              /* the names of those wanted that stand in for something elsewhere */
} PackageList;

/* Says what it does with each line that it cannot take as it stands. */
bool package_list_read(PackageList *list, const char *path, const Toolchain *tools, GError **error);
void package_list_clear(PackageList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PackageList, package_list_clear)
