/* The input is a POST to the daemon: its Host, Origin and Authorization, a line each, and then its body.
 * libwebsockets reads HTTP itself. Nothing is fetched, and no job is queued. */
#include "daemon/api.h"
#include "daemon/policy.h"
#include "matrix/fields.h"
#include "pins/pin.h"
#include "tests/fuzz/input.h"

#define TOKEN "token"
#define OWNER "https://forge.example/owner"

static const Settings settings = {.bind = "127.0.0.1",
                                  .hosts = (char *[]){NULL},
                                  .owners = (char *[]){OWNER, NULL},
                                  .folders = (char *[]){NULL}};

static bool fits(const char *regex, const char *text)
{
    return g_regex_match_simple(regex, text, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0);
}

static void check_head(char **lines)
{
    Request request = {"POST", .host = lines[0], .origin = *lines[1] ? lines[1] : NULL,
                       .authorization = lines[2]};
    Reply reply;
    if (api_refuses(&(Api){&settings, .token = TOKEN}, &request, &reply)) {
        g_assert_true(reply.status == 401 || reply.status == 403);
        g_free(reply.text);
        return;
    }
    g_assert_true(fits("^(localhost|127\\.0\\.0\\.1|\\[::1\\])(:[0-9]+)?$", request.host));
    g_assert_true(!request.origin ||
                  fits("^https?://(localhost|127\\.0\\.0\\.1|\\[::1\\])(:[0-9]+)?$", request.origin));
    g_assert_true(fits("^Bearer (?-i)" TOKEN "$", request.authorization));
}

static void check_body(const char *body)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *job = policy_read_request(&settings, body, &error);
    if (!job) {
        assert_bad_input(error);
        return;
    }
    g_assert_true(fits("^(run|preflight|nightly)$", field(job, "kind")) && json_object_size(job) == 3);
    for (const char *const *list = NAMES("selectors", "pins"); *list; list++)
        EACH_ITEM (word, json_object_get(job, *list))
            g_assert_true(fits("^[^-\\n][^\\n]*$", field(word, "")));
    EACH_ITEM (word, json_object_get(job, "pins")) {
        g_autoptr(Pin) pin = pin_parse(field(word, ""), NULL);
        g_assert_true(pin && !pin->folder && !pin->wanted->login);
        const char *url = pin->wanted->url;
        g_assert_true(
            !url ||
            (fits("^(" OWNER "|https://github.com/(OpenVoiceOS|JarbasHiveMind|TigreGotico))(/|$)", url) &&
             !fits("/\\.\\.(/|$)|[%?#\\\\]", url)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(GStrv) lines = input_lines(data, size, 4);
    if (lines) {
        check_head(lines);
        check_body(lines[3]);
    }
    return 0;
}
