#include "support/reserved.h"

SUITE("COMMON-QUERY-1/3/reserved-name", .needs = CORE)
{
    register_named(t, "common_query", "keyword");
    expect_name_refused(t, "common_query", "template");
}
