#include "specs/fingerprint.h"

#include <glib.h>
#include <string.h>

enum {
    WORDS_DIGITS = 4,
    WHOLE_DIGITS = 5,
    SECTION_DIGITS = 3,
};

/* Setting a word as code is a change of emphasis, and a line may be broken at a hyphen or a slash. */
static char *digest(const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "`", "", 0);
    g_string_replace(plain, " ", "", 0);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, plain->str, -1);
}

void fingerprint_make(char fingerprint[FINGERPRINT_LENGTH + 1], const char *text, const char *context,
                      const char *section, unsigned repeat)
{
    g_autofree char *everything = g_strdup_printf("%s\n%s\n%s\n%u", text, context, section, repeat);
    g_autofree char *words = digest(text), *whole = digest(everything), *place = digest(section);
    g_snprintf(fingerprint, FINGERPRINT_LENGTH + 1, "%.*s%.*s%.*s", WORDS_DIGITS, words, WHOLE_DIGITS, whole,
               SECTION_DIGITS, place);
}

bool fingerprint_same_words(const char *a, const char *b)
{
    return strncmp(a, b, WORDS_DIGITS) == 0;
}

bool fingerprint_same_section(const char *a, const char *b)
{
    return strcmp(a + WORDS_DIGITS + WHOLE_DIGITS, b + WORDS_DIGITS + WHOLE_DIGITS) == 0;
}
