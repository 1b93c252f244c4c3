#include "base/embedded.h"
#include "report/formats.h"

#include <zlib.h>

#define ASSET(name) "harness/report/assets/" name

/* Less than this stays JSON that a person can read and grep. */
#define PACKED_FROM_BYTES ((size_t)1 << 20)

static void put_asset(GString *out, const char *element, const char *path)
{
    g_string_append_printf(out, "<%s>%s</%s>\n", element, embedded_text(path), element);
}

static void put_hash(GString *out, const char *path)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)embedded_text(path), -1);
    guint8 digest[32];
    gsize length = sizeof digest;
    g_checksum_get_digest(checksum, digest, &length);
    g_autofree char *encoded = g_base64_encode(digest, length);
    g_string_append_printf(out, " 'sha256-%s'", encoded);
}

/* Frames repeat so much that a run packs to a tenth or less, with nothing left out. */
static void put_packed(GString *out, const char *id, const char *text)
{
    uLongf length = compressBound(strlen(text));
    g_autofree Bytef *packed = g_malloc(length);
    if (compress(packed, &length, (const Bytef *)text, strlen(text)) != Z_OK)
        g_error("zlib ran out of memory");
    g_autofree char *encoded = g_base64_encode(packed, length);
    g_string_append_printf(out, "<script type=\"application/zlib\" id=\"%s\">%s</script>\n", id, encoded);
}

/* JSON in which nothing can end or comment out the script element around it. */
static void put_data(GString *out, const char *id, const json_t *data)
{
    g_autofree char *text = json_compact(data);
    if (strlen(text) >= PACKED_FROM_BYTES) {
        put_packed(out, id, text);
        return;
    }
    g_string_append_printf(out, "<script type=\"application/json\" id=\"%s\">", id);
    for (char *rest = text; rest;) {
        g_string_append(out, strsep(&rest, "<"));
        g_string_append(out, rest ? "\\u003c" : "");
    }
    g_string_append(out, "</script>\n");
}

char *html_page(const char *script, const json_t *data)
{
    const char *const *scripts =
        NAMES(ASSET("dom.js"), ASSET("data.js"), ASSET("verdicts.js"), ASSET("run.js"), ASSET("diagram.js"),
              ASSET("row.js"), ASSET("overview.js"), ASSET("by_package.js"), ASSET("by_gap.js"),
              ASSET("legacy_topics.js"), ASSET("spec_text.js"), ASSET("matrix.js"), script);
    GString *out = g_string_new("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                                "connect-src 'self'; img-src data:; style-src 'unsafe-inline'; script-src");
    for (const char *const *path = scripts; *path; path++)
        put_hash(out, *path);
    g_string_append(out, "\">\n<title>ovos-conform</title>\n<link rel=\"icon\" href=\"data:,\">\n");
    put_asset(out, "style", ASSET("page.css"));
    g_string_append(out, "<main id=\"page\"><noscript>This page needs JavaScript.</noscript></main>\n");
    EACH_MEMBER (id, part, data)
        put_data(out, id, part);
    for (const char *const *path = scripts; *path; path++)
        put_asset(out, "script", *path);
    return g_string_free(g_string_append(out, "</html>\n"), false);
}

/* The frames' texts are most of a run, and the page opens sooner if it reads them only when one is asked for.
 * Each frame keeps the place of its own in "text_at". */
static json_t *take_frame_texts(json_t *rows)
{
    json_t *texts = json_array();
    EACH_ITEM (row, rows) {
        EACH_ITEM (item, json_object_get(row, "cases")) {
            EACH_ITEM (frame, json_object_get(item, "frames")) {
                if (json_array_append(texts, json_object_get(frame, "text")) != 0)
                    continue;
                json_object_set_new(frame, "text_at", json_integer((json_int_t)json_array_size(texts) - 1));
                json_object_del(frame, "text");
            }
        }
    }
    return texts;
}

char *html_report(const json_t *results, const json_t *comparison)
{
    json_t *shown = json_copy((json_t *)results);
    for (const char *const *unused = NAMES("stacks", "shapes", "contents"); *unused; unused++)
        json_object_del(shown, *unused);
    json_t *rows = json_deep_copy(json_object_get(results, "clauses"));
    json_object_set_new(shown, "clauses", rows);
    json_auto_t *data = json_pack("{s:{s:o, s:O?}, s:o}", "data", "results", shown, "comparison", comparison,
                                  "frame-texts", take_frame_texts(rows));
    return html_page(ASSET("report.js"), data);
}
