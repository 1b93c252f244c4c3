#include "bus/framing.h"

#include <stdint.h>
#include <string.h>

enum {
    FINAL = 0x80, /* these two are of a header's first byte, and the rest of its second */
    KIND = 0x0F,
    MASKED = 0x80,
    LENGTH = 0x7F,
    LENGTH_IN_2_BYTES = 126,
    LENGTH_IN_8_BYTES = 127,
    MASK_SIZE = 4,
};

typedef struct {
    bool final;
    MessageKind kind;
    const char *mask, *payload; /* `mask` may be NULL */
    size_t size;
} Fragment;

static size_t further_length_bytes(unsigned length)
{
    return length == LENGTH_IN_8_BYTES ? 8 : length == LENGTH_IN_2_BYTES ? 2 : 0;
}

/* Moves `*at` past a fragment; false if it is not whole. */
static bool take_fragment(const char **at, const char *end, Fragment *fragment)
{
    const uint8_t *header = (const uint8_t *)*at;
    size_t available = (size_t)(end - *at);
    if (available < 2)
        return false;
    size_t further = further_length_bytes(header[1] & LENGTH), mask = header[1] & MASKED ? MASK_SIZE : 0;
    size_t header_size = 2 + further + mask;
    if (available < header_size)
        return false;
    uint64_t size = further ? 0 : header[1] & LENGTH;
    for (size_t i = 0; i < further; i++)
        size = size << 8 | header[2 + i];
    if (size > available - header_size)
        return false;
    *fragment = (Fragment){header[0] & FINAL, header[0] & KIND, mask ? *at + 2 + further : NULL,
                           *at + header_size, size};
    *at += header_size + size;
    return true;
}

/* A ping may come between the fragments of a message, and is no part of it. */
static bool interrupts(const Fragment *fragment, const char *message)
{
    return fragment->kind >= MESSAGE_CLOSE && (*message & KIND) < MESSAGE_CLOSE;
}

size_t message_span(const char *bytes, size_t size)
{
    Fragment fragment;
    for (const char *at = bytes; take_fragment(&at, bytes + size, &fragment);)
        if (fragment.final && !interrupts(&fragment, bytes))
            return (size_t)(at - bytes);
    return 0;
}

static void unmask(char *bytes, size_t size, const char *mask)
{
    uint32_t key, word;
    memcpy(&key, mask, MASK_SIZE);
    size_t i = 0;
    for (; i + MASK_SIZE <= size; i += MASK_SIZE) {
        memcpy(&word, bytes + i, MASK_SIZE);
        word ^= key;
        memcpy(bytes + i, &word, MASK_SIZE);
    }
    for (; i < size; i++)
        bytes[i] = (char)(bytes[i] ^ mask[i % MASK_SIZE]);
}

MessageKind message_read(const char *bytes, size_t span, GString *payload)
{
    g_string_truncate(payload, 0);
    Fragment fragment;
    for (const char *at = bytes; take_fragment(&at, bytes + span, &fragment);) {
        if (interrupts(&fragment, bytes))
            continue;
        g_string_append_len(payload, fragment.payload, (gssize)fragment.size);
        if (fragment.mask)
            unmask(payload->str + payload->len - fragment.size, fragment.size, fragment.mask);
    }
    return *bytes & KIND;
}

void message_write(GString *out, MessageKind kind, const char *payload, size_t size, bool masked)
{
    unsigned length = size > UINT16_MAX ? LENGTH_IN_8_BYTES : MIN((unsigned)size, LENGTH_IN_2_BYTES);
    g_string_append_c(out, (char)(FINAL | kind));
    g_string_append_c(out, (char)((masked ? MASKED : 0) | length));
    for (size_t i = further_length_bytes(length); i-- > 0;)
        g_string_append_c(out, (char)((uint64_t)size >> 8 * i));
    /* A mask guards proxies from a hostile page. There are none on loopback, so this one changes nothing. */
    g_string_append_len(out, (char[MASK_SIZE]){0}, masked ? MASK_SIZE : 0);
    g_string_append_len(out, payload, (gssize)size);
}
