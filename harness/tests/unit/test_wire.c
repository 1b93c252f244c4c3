/* The test plays both the bus and a service, over plain sockets. */
#include "base/clock.h"
#include "bus/wire.h"

#include <arpa/inet.h>
#include <setjmp.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define PATIENCE 60
#define UPGRADE "Upgrade: websocket\r\nConnection: Upgrade\r\n"
#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"

/* The examples of RFC 6455, section 5.7. */
#define HELLO "\x81\x05Hello"
#define MASKED_HELLO "\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58"
#define PING "\x89\x05Hello"
#define HELLO_AROUND_A_PING "\x01\x03Hel" PING "\x80\x02lo"

typedef struct {
    Transcript *transcript;
    Wire *wire;
    int listener, tap_port;
    int harness, service, relayed; /* the bus's end of the harness's link; the two sides of the tap */
    size_t cursor;
} Scene;

static int patient(int fd)
{
    assert_int_equal(setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE},
                                sizeof(struct timeval)),
                     0);
    return fd;
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
}

static void put(int fd, const char *bytes)
{
    assert_int_equal(write(fd, bytes, strlen(bytes)), strlen(bytes));
}

static void assert_reads(int fd, const char *bytes, size_t size)
{
    g_autofree char *got = g_malloc(size);
    assert_int_equal(recv(fd, got, size, MSG_WAITALL), size);
    assert_true(memcmp(got, bytes, size) == 0);
}

/* A client's frame, whose header up to the mask is this. */
static void assert_reads_masked(int fd, const char *header, size_t header_size, const char *payload)
{
    assert_reads(fd, header, header_size);
    size_t size = strlen(payload);
    g_autofree char *got = g_malloc(4 + size);
    assert_int_equal(recv(fd, got, 4 + size, MSG_WAITALL), 4 + size);
    for (size_t i = 0; i < size; i++)
        got[4 + i] ^= got[i % 4];
    assert_true(memcmp(got + 4, payload, size) == 0);
}

/* A closing frame may come first. */
static void assert_ends(int fd)
{
    char rest[128];
    ssize_t size = recv(fd, rest, sizeof rest, MSG_WAITALL);
    assert_true(size == 0 || (size > 0 && size < (ssize_t)sizeof rest && rest[0] == '\x88'));
}

static char *read_head(int fd)
{
    GString *head = g_string_new(NULL);
    for (char byte; !g_str_has_suffix(head->str, "\r\n\r\n"); g_string_append_c(head, byte))
        assert_int_equal(read(fd, &byte, 1), 1);
    return g_string_free(head, false);
}

static int accept_link(const Scene *scene, const char *route, const char *key_suffix)
{
    int fd = patient(accept(scene->listener, NULL, NULL));
    g_autofree char *request = read_head(fd), *start = g_strdup_printf("GET %s HTTP/1.1\r\n", route);
    assert_true(g_str_has_prefix(request, start));
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(sum, (guchar *)strstr(request, "-Key: ") + strlen("-Key: "), 24);
    g_checksum_update(sum, (const guchar *)key_suffix, -1);
    guint8 digest[20];
    g_checksum_get_digest(sum, digest, &(gsize){sizeof digest});
    g_autofree char *proof = g_base64_encode(digest, sizeof digest);
    g_autofree char *answer =
        g_strdup_printf("HTTP/1.1 101 Switching\r\n" UPGRADE "Sec-WebSocket-Accept: %s\r\n\r\n", proof);
    put(fd, answer);
    return fd;
}

static bool any_entry(G_GNUC_UNUSED const Entry *entry, G_GNUC_UNUSED void *data)
{
    return true;
}

static const Entry *next_entry(Scene *scene, const char *sender, const char *type)
{
    const Entry *entry = NULL;
    for (double deadline = clock_now() + PATIENCE; !entry;) {
        assert_true(clock_now() < deadline);
        unsigned long pulse = transcript_pulse(scene->transcript);
        if (!(entry = transcript_at(scene->transcript, scene->cursor)))
            transcript_wait(scene->transcript, pulse, any_entry, NULL, deadline);
    }
    scene->cursor++;
    assert_string_equal(entry->sender, sender);
    assert_string_equal(entry->type, type);
    return entry;
}

static void ignore(G_GNUC_UNUSED const Entry *entry, G_GNUC_UNUSED void *data)
{
}

/* The service comes, and speaks, before the bus has let the harness in. */
static int connect_all(void **state)
{
    Scene *scene = *state = g_new0(Scene, 1);
    struct sockaddr_in address = loopback(0);
    scene->listener = patient(socket(AF_INET, SOCK_STREAM, 0));
    assert_int_equal(bind(scene->listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(scene->listener, 4), 0);
    getsockname(scene->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    scene->transcript = transcript_new(NULL);
    scene->wire =
        wire_new(&(WireSpec){scene->transcript, ntohs(address.sin_port), "/core", .listener = ignore}, NULL);
    address = loopback(wire_add_tap(scene->wire, "core", NULL));
    scene->service = patient(socket(AF_INET, SOCK_STREAM, 0));
    assert_int_equal(connect(scene->service, (struct sockaddr *)&address, sizeof address), 0);
    assert_true(wire_start(scene->wire, NULL));
    put(scene->service, "GET /x HTTP/1.1\r\nHost: a\r\n" UPGRADE
                        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n");
    g_autofree char *answer = read_head(scene->service);
    assert_true(g_str_has_prefix(answer, "HTTP/1.1 101"));
    put(scene->service, MASKED_HELLO);
    assert_null(wire_tapped(scene->wire, "core"));

    scene->harness = accept_link(scene, "/core", KEY_SUFFIX);
    next_entry(scene, HARNESS_SENDER, "opened");
    scene->relayed = accept_link(scene, "/x", KEY_SUFFIX);
    assert_reads_masked(scene->relayed, "\x81\x85", 2, "Hello");
    next_entry(scene, "core", "opened");
    return 0;
}

static int close_all(void **state)
{
    Scene *scene = *state;
    wire_free(scene->wire);
    transcript_free(scene->transcript);
    for (int *fd = (int[]){scene->listener, scene->harness, scene->service, scene->relayed, 0}; *fd; fd++)
        close(*fd);
    g_free(scene);
    return 0;
}

static void a_delivered_frame_has_its_sender(void **state)
{
    Scene *scene = *state;
    put(scene->harness, HELLO_AROUND_A_PING HELLO);
    assert_string_equal(next_entry(scene, "core", "")->raw, "Hello");
    assert_string_equal(next_entry(scene, "bus", "")->raw, "Hello");
}

static void a_frame_sent_past_the_bus_splits_no_other(void **state)
{
    Scene *scene = *state;
    put(scene->relayed, "\x81\x05He");
    link_send(wire_tapped(scene->wire, "core"), "{}", 2, false);
    assert_reads(scene->service, "\x81\x02{}", 4);
    put(scene->relayed, "llo");
    assert_reads(scene->service, HELLO, strlen(HELLO));
    assert_null(wire_tapped(scene->wire, "audio"));
}

static void bytes_that_are_no_text_are_relayed_as_they_are(void **state)
{
    Scene *scene = *state;
    put(scene->relayed, "\x81\x02\xff\xfe\x82\x01x");
    assert_reads(scene->service, "\x81\x02\xff\xfe\x82\x01x", 7);
}

/* With a mask of zeros. */
static void put_large(int fd, size_t size, const char *payload, size_t sent)
{
    guint64 length = GUINT64_TO_BE(size);
    char header[14] = "\x81\xff";
    memcpy(header + 2, &length, sizeof length);
    send(fd, header, sizeof header, MSG_NOSIGNAL);
    send(fd, payload, sent, MSG_NOSIGNAL);
}

static void a_reader_that_lags_gets_everything_before_the_end(void **state)
{
    Scene *scene = *state;
    const size_t size = (size_t)20 << 20;
    const char header[] = "\x81\xff\0\0\0\0\x01\x40\0\0";
    g_autofree char *payload = g_strnfill(size, 'x');
    put_large(scene->service, size, payload, size);
    shutdown(scene->service, SHUT_WR);
    next_entry(scene, "core", "closed");
    assert_reads_masked(scene->relayed, header, 10, payload);
    assert_ends(scene->relayed);

    link_send(wire_main(scene->wire), payload, size, false);
    assert_reads_masked(scene->harness, header, 10, payload);
}

static void a_service_that_the_bus_drops_is_dropped(void **state)
{
    Scene *scene = *state;
    assert_non_null(wire_tapped(scene->wire, "core"));
    shutdown(scene->relayed, SHUT_WR);
    assert_ends(scene->service);
    next_entry(scene, "core", "closed");
    assert_null(wire_tapped(scene->wire, "core"));
}

static void a_message_past_the_limit_closes_its_connection(void **state)
{
    Scene *scene = *state;
    g_autofree char *payload = g_malloc0(2 * WIRE_MAX_FRAME);
    put_large(scene->service, 2 * WIRE_MAX_FRAME, payload, WIRE_MAX_FRAME + 100);
    next_entry(scene, "core", "oversize");
    assert_ends(scene->relayed);
}

static void a_lost_link_is_noted_and_made_again_with_a_sound_handshake(void **state)
{
    Scene *scene = *state;
    close(scene->harness);
    next_entry(scene, HARNESS_SENDER, "closed");
    link_send(wire_main(scene->wire), "Hello", 5, true);
    int refused = accept_link(scene, "/core", "another suffix");
    assert_ends(refused);
    close(refused);
    scene->harness = accept_link(scene, "/core", KEY_SUFFIX);
    assert_reads_masked(scene->harness, "\x82\x85", 2, "Hello");
}

#define ON_A_WIRE(test) cmocka_unit_test_setup_teardown(test, connect_all, close_all)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_WIRE(a_delivered_frame_has_its_sender),
        ON_A_WIRE(a_frame_sent_past_the_bus_splits_no_other),
        ON_A_WIRE(bytes_that_are_no_text_are_relayed_as_they_are),
        ON_A_WIRE(a_reader_that_lags_gets_everything_before_the_end),
        ON_A_WIRE(a_service_that_the_bus_drops_is_dropped),
        ON_A_WIRE(a_message_past_the_limit_closes_its_connection),
        ON_A_WIRE(a_lost_link_is_noted_and_made_again_with_a_sound_handshake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
