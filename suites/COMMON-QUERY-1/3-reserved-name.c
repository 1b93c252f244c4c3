#include "support/reserved.h"

SUITE("COMMON-QUERY-1/3/reserved-name", .needs = CORE)
{
    expect_name_refused(t, "common_query", "template");
}
