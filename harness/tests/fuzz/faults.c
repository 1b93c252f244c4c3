/* The input is the text of a `--fault`. */
#include "bus/fault.h"
#include "tests/fuzz/input.h"

#define FRAME "{\"type\": \"speak\", \"data\": {\"lang\": \"en-US\", \"n\": [1]}, \"context\": {}}"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Fault) fault = fault_parse(text, &error);
    if (!fault) {
        assert_bad_input(error);
        return 0;
    }
    Tampering effect = fault_apply(fault, "core", FRAME, strlen(FRAME));
    g_autofree char *replacement = effect.replacement;
    json_auto_t *frame = json_loads(replacement ?: FRAME, 0, NULL);
    int changes = (effect.copies != 1) + (effect.delay != 0) + (replacement != NULL);
    g_assert_true(json_is_object(frame) && effect.delay >= 0 && effect.delay <= 1000);
    g_assert_cmpint(changes, <=, !fault_service(fault) || g_str_equal(fault_service(fault), "core"));
    return 0;
}
