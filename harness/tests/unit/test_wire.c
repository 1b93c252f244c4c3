/* The test plays both the bus and a service, over plain sockets. */
#include "base/clock.h"
#include "bus/framing.h"
#include "bus/wire.h"

#include <arpa/inet.h>
#include <setjmp.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define PATIENCE 60
#define GRANTED "HTTP/1.1 101 Switching Protocols\r\n\r\n"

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

static void assert_ends(int fd)
{
    assert_true(read(fd, &(char){0}, 1) == 0);
}

static int accept_link(const Scene *scene)
{
    int fd = patient(accept(scene->listener, NULL, NULL));
    g_autoptr(GString) request = g_string_new(NULL);
    for (char byte; !g_str_has_suffix(request->str, "\r\n\r\n"); g_string_append_c(request, byte))
        assert_int_equal(read(fd, &byte, 1), 1);
    assert_true(g_regex_match_simple("^GET /core HTTP/1.1\r\n.*Sec-WebSocket-Key: \\S{22}==\r\n",
                                     request->str, G_REGEX_DOTALL, 0));
    put(fd, GRANTED);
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
            transcript_wait(scene->transcript, pulse, &(Interest){.kinds = ~0U, .heeds = any_entry},
                            deadline);
    }
    scene->cursor++;
    assert_string_equal(entry->sender, sender);
    assert_string_equal(entry->type, type);
    return entry;
}

static void ignore(G_GNUC_UNUSED const Entry *entry, G_GNUC_UNUSED void *data)
{
}

/* The service comes before the bus has let the harness in, and offers compression. */
static int connect_all(void **state)
{
    Scene *scene = *state = g_new0(Scene, 1);
    struct sockaddr_in address = loopback(0);
    scene->listener = patient(socket(AF_INET, SOCK_STREAM, 0));
    assert_int_equal(bind(scene->listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(scene->listener, 4), 0);
    getsockname(scene->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    scene->transcript = transcript_new();
    scene->wire = wire_new(scene->transcript, ntohs(address.sin_port), false, ignore, NULL, NULL);
    address = loopback(wire_add_tap(scene->wire, "core", NULL));
    scene->service = patient(socket(AF_INET, SOCK_STREAM, 0));
    assert_int_equal(connect(scene->service, (struct sockaddr *)&address, sizeof address), 0);
    put(scene->service, "GET /x HTTP/1.1\r\nsec-websocket-extensions: permessage-deflate\r\nA: b\r\n\r\n");
    wire_start(scene->wire, NULL);

    scene->harness = accept_link(scene);
    next_entry(scene, HARNESS_SENDER, "opened");
    assert_int_equal(wire_tap_state(scene->wire, "core"), TAP_UNUSED);
    scene->relayed = patient(accept(scene->listener, NULL, NULL));
    const char *request = "GET /x HTTP/1.1\r\nA: b\r\n\r\n";
    assert_reads(scene->relayed, request, strlen(request));
    put(scene->relayed, GRANTED);
    assert_reads(scene->service, GRANTED, strlen(GRANTED));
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

static void a_frame_passes_unchanged_and_has_its_sender(void **state)
{
    Scene *scene = *state;
    put(scene->service, MASKED_HELLO);
    assert_reads(scene->relayed, MASKED_HELLO, strlen(MASKED_HELLO));
    put(scene->harness, HELLO_AROUND_A_PING HELLO);
    assert_string_equal(next_entry(scene, "core", "")->raw, "Hello");
    assert_string_equal(next_entry(scene, "bus", "")->raw, "Hello");
}

static void a_frame_sent_past_the_bus_splits_no_other(void **state)
{
    Scene *scene = *state;
    put(scene->relayed, PING "\x81\x05He");
    assert_reads(scene->service, PING, strlen(PING));
    assert_true(wire_send_past_bus(scene->wire, "core", "{}"));
    assert_reads(scene->service, "\x81\x02{}", 4);
    put(scene->relayed, "llo");
    assert_reads(scene->service, HELLO, strlen(HELLO));
    assert_false(wire_send_past_bus(scene->wire, "audio", "{}"));
}

static void the_harness_answers_a_ping(void **state)
{
    Scene *scene = *state;
    put(scene->harness, PING);
    assert_reads(scene->harness, "\x8a\x85\0\0\0\0Hello", 11);
}

static void a_reader_that_lags_gets_everything_before_the_end(void **state)
{
    Scene *scene = *state;
    const size_t size = (size_t)20 << 20;
    g_autofree char *payload = g_strnfill(size, 'x');
    g_autoptr(GString) message = g_string_new(NULL);
    message_write(message, MESSAGE_TEXT, payload, size, true);
    assert_int_equal(write(scene->service, message->str, message->len), message->len);
    shutdown(scene->service, SHUT_WR);
    next_entry(scene, "core", "closed");
    assert_reads(scene->relayed, message->str, message->len);
    assert_ends(scene->relayed);

    link_send(wire_main(scene->wire), payload, size, false);
    assert_reads(scene->harness, message->str, message->len);
}

static void a_service_that_the_bus_drops_is_dropped(void **state)
{
    Scene *scene = *state;
    assert_int_equal(wire_tap_state(scene->wire, "core"), TAP_CONNECTED);
    shutdown(scene->relayed, SHUT_WR);
    assert_ends(scene->service);
    next_entry(scene, "core", "closed");
    assert_int_equal(wire_tap_state(scene->wire, "core"), TAP_CLOSED);
}

static void a_message_past_the_limit_closes_its_connection(void **state)
{
    Scene *scene = *state;
    g_autofree char *payload = g_malloc0(2 * WIRE_MAX_FRAME);
    g_autoptr(GString) message = g_string_new(NULL);
    message_write(message, MESSAGE_TEXT, payload, 2 * WIRE_MAX_FRAME, true);
    send(scene->service, message->str, WIRE_MAX_FRAME + 100, MSG_NOSIGNAL);
    next_entry(scene, "core", "oversize");
    assert_ends(scene->relayed);
}

static void a_lost_link_is_counted_and_made_again(void **state)
{
    Scene *scene = *state;
    close(scene->harness);
    next_entry(scene, HARNESS_SENDER, "closed");
    assert_int_equal(wire_losses(scene->wire), 1);
    link_send(wire_main(scene->wire), "Hello", 5, true);
    scene->harness = accept_link(scene);
    assert_reads(scene->harness, "\x82\x85\0\0\0\0Hello", 11);
}

static void each_length_has_its_shortest_header(G_GNUC_UNUSED void **state)
{
    const struct {
        size_t size, header_size;
        const char *header;
    } lengths[] = {{0, 2, "\x82\x00"},
                   {125, 2, "\x82\x7d"},
                   {126, 4, "\x82\x7e\x00\x7e"},
                   {65535, 4, "\x82\x7e\xff\xff"},
                   {65536, 10, "\x82\x7f\x00\x00\x00\x00\x00\x01\x00\x00"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autofree char *payload = g_strnfill(lengths[i].size, 'x');
        g_autoptr(GString) message = g_string_new(NULL);
        g_autoptr(GString) again = g_string_new("stale");
        message_write(message, MESSAGE_BINARY, payload, lengths[i].size, false);
        assert_memory_equal(message->str, lengths[i].header, lengths[i].header_size);
        assert_int_equal(message_span(message->str, message->len), lengths[i].header_size + lengths[i].size);
        assert_int_equal(message_span(message->str, message->len - 1), 0);
        assert_int_equal(message_read(message->str, message->len, again), MESSAGE_BINARY);
        assert_string_equal(again->str, payload);
    }
    assert_int_equal(message_span("\x82\x7f\xff\xff\xff\xff\xff\xff\xff\xff", 10), 0);
}

#define ON_A_WIRE(test) cmocka_unit_test_setup_teardown(test, connect_all, close_all)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_WIRE(a_frame_passes_unchanged_and_has_its_sender),
        ON_A_WIRE(a_frame_sent_past_the_bus_splits_no_other),
        ON_A_WIRE(the_harness_answers_a_ping),
        ON_A_WIRE(a_reader_that_lags_gets_everything_before_the_end),
        ON_A_WIRE(a_service_that_the_bus_drops_is_dropped),
        ON_A_WIRE(a_message_past_the_limit_closes_its_connection),
        ON_A_WIRE(a_lost_link_is_counted_and_made_again),
        cmocka_unit_test(each_length_has_its_shortest_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
