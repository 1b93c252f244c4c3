/* One body serves Matrix hookshot and Slack, which read "text", and Discord, which reads "content". */
#include "daemon/webhook.h"

#include "base/files.h"
#include "matrix/fields.h"
#include "pins/http.h"
#include "pins/text.h"

#define TRIES 3
#define LONGEST_CONTENT 2000 /* Discord's limit, in characters, of which there are no more than bytes */
#define LONGEST_TEXT 12000   /* Slack cuts at 40,000 characters, and a Matrix event holds it twice in 64 kB */
#define LARGEST_BODY 90000   /* older hookshots refuse 100 kB */
#define LARGEST_STORED ((size_t)1 << 20)

/* What Markdown and Slack's mrkdwn have in common. Nothing that a stack said can mention or link. */
static char *for_chat(const char *markdown)
{
    static const char *const changes[][2] = {
        {"(?m)^#+ (.*)$", "*\\1*"}, {"\\*\\*", "*"},      {"(?m)```sh$", "```"},
        {"\\\\?<|&lt;", "‹"},       {"\\\\?>|&gt;", "›"}, {"@(?=room|here|everyone)", "@\u200b"}};
    char *text = g_strdup(markdown);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *before = text;
        text = text_replace(changes[i][0], before, changes[i][1]);
    }
    return text;
}

/* At the end of a line. */
static json_t *cut_to(const char *text, size_t bytes, JobId night)
{
    g_autofree char *note =
        g_strdup_printf("\n… The rest is in summary.md of job %" G_GUINT64_FORMAT ".", (guint64)night);
    if (strlen(text) <= bytes)
        return json_string(text);
    const char *end = g_strrstr_len(text, (gssize)(bytes - strlen(note)), "\n") ?: text;
    return json_sprintf("%.*s%s", (int)(end - text), text, note);
}

/* Cuts each list of a target to `most` items, and says in "cut" how long it was. */
static void shorten_lists(json_t *targets, size_t most)
{
    EACH_ITEM (target, targets) {
        EACH_MEMBER (name, list, json_object_get(target, "comparison")) {
            if (json_array_size(list) <= most)
                continue;
            json_object_update_missing_new(target, json_pack("{s:{}}", "cut"));
            json_object_update_missing_new(json_at(target, "cut"),
                                           json_pack("{s:i}", name, (int)json_array_size(list)));
            while (json_array_remove(list, most) == 0)
                continue;
        }
    }
}

static size_t size_of(const json_t *message)
{
    g_autofree char *body = json_line(message);
    return strlen(body);
}

bool webhook_enqueue(const char *state, JobId night, const char *markdown, const json_t *summary,
                     GError **error)
{
    g_autofree char *text = for_chat(markdown);
    json_auto_t *message =
        json_pack("{s:o, s:o, s:{s:[]}}", "text", cut_to(text, LONGEST_TEXT, night), "content",
                  cut_to(text, LONGEST_CONTENT, night), "allowed_mentions", "parse");
    json_object_update_new(message, json_deep_copy(summary));
    json_t *targets = json_object_get(message, "targets");
    for (size_t most = 64; most && size_of(message) > LARGEST_BODY;)
        shorten_lists(targets, most /= 2);
    while (size_of(message) > LARGEST_BODY && json_array_remove(targets, json_array_size(targets) - 1) == 0)
        continue;
    g_autofree char *path = g_strdup_printf("%s/outbox/%020" G_GUINT64_FORMAT ".json", state, (guint64)night);
    return json_write_file(path, message, error);
}

static bool post(const char *address, const char *path, GError **error)
{
    json_auto_t *message = json_read_file(path, LARGEST_STORED, error);
    g_autofree char *body = json_line(message);
    for (int tries = 1; message; tries++) {
        g_auto(HttpReply) reply = {0};
        bool answered = http_request(address, NAMES("Content-Type: application/json"), body, &reply,
                                     tries == TRIES ? error : NULL);
        if (answered && reply.status / 100 == 2)
            return true;
        if (answered && (tries == TRIES || (reply.status < 500 && reply.status != 429)))
            return fail_trouble(error, "it answered with status %ld", reply.status);
        if (tries == TRIES)
            break;
        g_usleep((gulong)tries * G_USEC_PER_SEC);
    }
    return false;
}

bool webhook_deliver(const char *state, const char *address, GError **error)
{
    g_autofree char *folder = g_build_filename(state, "outbox", NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    GList *paths = NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, ".json"))
            paths = g_list_insert_sorted(paths, g_build_filename(folder, name, NULL), (GCompareFunc)strcmp);
    bool delivered = true;
    for (GList *path = paths; path; path = path->next) {
        /* After one failure only tonight's is still tried, lest an old one that is refused hold up all the
         * rest. */
        if ((delivered || !path->next) && post(address, path->data, delivered ? error : NULL))
            tree_remove(path->data);
        else
            delivered = false;
    }
    g_list_free_full(paths, g_free);
    g_prefix_error(error, "a summary did not reach the webhook, and waits for the next night: ");
    return delivered;
}
