/* The input is a spec in Markdown. md4c parses it; the blocks, the sentences and the page's tree are ours. */
#include "specs/render.h"
#include "tests/fuzz/input.h"

static void check_splitting(const char *source)
{
    g_autoptr(GPtrArray) blocks = blocks_parse(source);
    EACH_OF (const Block, block, blocks) {
        g_assert_true(*block->text && g_utf8_validate(block->text, -1, NULL));
        g_auto(GStrv) sentences = prose_split(block->text);
        g_autofree char *joined = g_strjoinv(" ", sentences);
        g_assert_cmpstr(joined, ==, block->text);
    }
}

static char *fingerprints_of(const Document *document)
{
    GString *all = g_string_new(NULL);
    EACH_OF (const Sentence, sentence, document->sentences)
        g_string_append(all, sentence->fingerprint);
    return g_string_free(all, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = input_text(data, size);
    if (!text)
        return 0;
    check_splitting(text);
    g_autoptr(Document) document = document_parse(text, "spec.md");
    json_auto_t *claims = json_object();
    EACH_OF (const Sentence, sentence, document->sentences) {
        g_assert_true(*sentence->text && *sentence->section);
        g_assert_true(document_find(document, sentence->fingerprint) == sentence);
        json_object_set_new(claims, sentence->fingerprint, json_pack("[s]", "DEMO-1/1/demo"));
    }
    json_auto_t *tree = document_render(document, claims, "https://example.org/spec.md");
    g_assert_nonnull(tree);

    g_autoptr(GString) windows = g_string_new(text);
    g_string_replace(windows, "\n", "\r\n", 0);
    g_autoptr(Document) other = document_parse(windows->str, "spec.md");
    g_autofree char *own = fingerprints_of(document), *others = fingerprints_of(other);
    g_assert_true(strchr(text, '\r') || g_str_equal(own, others));
    return 0;
}
