/* The input is a lock's text. */
#include "tests/support/lock_laws.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Reading the file refuses anything else, before the parser sees it. */
    if (!g_utf8_validate_len((const char *)data, size, NULL))
        return 0;
    g_autofree char *text = g_strndup((const char *)data, size), *broken = lock_broken_law(text);
    g_assert_cmpstr(broken, ==, NULL);
    return 0;
}
