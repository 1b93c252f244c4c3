#include "ovos/profile.h"

#include "base/intern.h"

CaseInfo case_needs(const Suite *suite, size_t index)
{
    CaseInfo info = suite_case_info(suite, index);
    info.needs |= BUS | (info.profile ? info.profile->needs : 0);
    g_autofree char *packages =
        g_strjoin(" ", info.packages, info.profile ? info.profile->packages : NULL, NULL);
    info.packages = intern(packages);
    return info;
}
