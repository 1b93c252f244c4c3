#include "specs/render.h"

#include "matrix/fields.h"

enum {
    DEEPEST = 40 /* of blocks, and of spans; what lies deeper joins the node at this depth */
};

/* A sentence may begin inside a span, so the open spans are made anew inside each sentence. */
typedef struct {
    const Document *document;
    const json_t *claims;
    const char *base;
    size_t letters;
    unsigned begun;          /* how many sentences start at or before the next letter */
    GPtrArray *blocks;       /* the open ones, outermost first */
    json_t *spans;           /* the open ones, each with no children */
    GPtrArray *made;         /* where text goes: the block or sentence, then the spans made in it so far */
    const Sentence *current; /* of made[0] */
    const Sentence *marked;  /* the last that was given a node */
    GString *text;           /* due to the last of `made` */
} Renderer;

static json_t *last_of(const GPtrArray *nodes)
{
    return nodes->pdata[MIN(nodes->len, DEEPEST) - 1];
}

static void open_in(GPtrArray *nodes, json_t *node)
{
    if (nodes->len >= DEEPEST) {
        json_decref(node);
        g_ptr_array_add(nodes, NULL);
        return;
    }
    json_array_append_new(last_of(nodes), node);
    g_ptr_array_add(nodes, node);
}

static void keep_made(Renderer *renderer, size_t count)
{
    if (renderer->text->len)
        json_array_append_new(last_of(renderer->made), json_text(renderer->text->str));
    g_string_truncate(renderer->text, 0);
    g_ptr_array_set_size(renderer->made, (int)MIN(renderer->made->len, count));
}

static json_t *block_node(MD_BLOCKTYPE type, const void *detail)
{
    static const char *const tags[] = {[MD_BLOCK_DOC] = "div",     [MD_BLOCK_QUOTE] = "blockquote",
                                       [MD_BLOCK_UL] = "ul",       [MD_BLOCK_LI] = "li",
                                       [MD_BLOCK_HR] = "hr",       [MD_BLOCK_CODE] = "pre",
                                       [MD_BLOCK_P] = "p",         [MD_BLOCK_TABLE] = "table",
                                       [MD_BLOCK_THEAD] = "thead", [MD_BLOCK_TBODY] = "tbody",
                                       [MD_BLOCK_TR] = "tr",       [MD_BLOCK_TH] = "th",
                                       [MD_BLOCK_TD] = "td"};
    if (type == MD_BLOCK_H)
        return json_pack("[o, {}]", json_sprintf("h%u", ((const MD_BLOCK_H_DETAIL *)detail)->level));
    if (type == MD_BLOCK_OL)
        return json_pack("[s, {s:i}]", "ol", "start", (int)((const MD_BLOCK_OL_DETAIL *)detail)->start);
    return json_pack("[s, {}]", type < G_N_ELEMENTS(tags) && tags[type] ? tags[type] : "div");
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    Renderer *renderer = data;
    keep_made(renderer, 0);
    open_in(renderer->blocks, block_node(type, detail));
    return 0;
}

static int leave_block(G_GNUC_UNUSED MD_BLOCKTYPE type, G_GNUC_UNUSED void *detail, void *data)
{
    Renderer *renderer = data;
    keep_made(renderer, 0);
    g_ptr_array_set_size(renderer->blocks, (int)renderer->blocks->len - 1);
    return 0;
}

static json_t *link_node(const MD_ATTRIBUTE *target, const char *base)
{
    g_autofree char *written = g_strndup(target->text, target->size);
    g_autofree char *address = g_uri_resolve_relative(base, written ?: "", G_URI_FLAGS_ENCODED, NULL);
    if (address && (g_str_has_prefix(address, "https://") || g_str_has_prefix(address, "http://")))
        return json_pack("[s, {s:o}]", "a", "href", json_text(address));
    return json_pack("[s, {}]", "span");
}

/* An image is a link to it, so that the page fetches nothing. */
static int enter_span(MD_SPANTYPE type, void *detail, void *data)
{
    Renderer *renderer = data;
    const char *tag = type == MD_SPAN_EM ? "em" : type == MD_SPAN_STRONG ? "strong" : "code";
    json_array_append_new(renderer->spans,
                          type == MD_SPAN_A ? link_node(&((MD_SPAN_A_DETAIL *)detail)->href, renderer->base)
                          : type == MD_SPAN_IMG
                              ? link_node(&((MD_SPAN_IMG_DETAIL *)detail)->src, renderer->base)
                              : json_pack("[s, {}]", tag));
    return 0;
}

static int leave_span(G_GNUC_UNUSED MD_SPANTYPE type, G_GNUC_UNUSED void *detail, void *data)
{
    Renderer *renderer = data;
    json_array_remove(renderer->spans, json_array_size(renderer->spans) - 1);
    keep_made(renderer, json_array_size(renderer->spans) + 1);
    return 0;
}

/* NULL for the space between two sentences, and in one that no row claims. */
static const Sentence *claimed_sentence(Renderer *renderer, bool is_letter)
{
    const GPtrArray *all = renderer->document->sentences;
    while (renderer->begun < all->len &&
           ((const Sentence *)all->pdata[renderer->begun])->start <= renderer->letters)
        renderer->begun++;
    const Sentence *sentence = renderer->begun ? all->pdata[renderer->begun - 1] : NULL;
    if (!sentence || (!is_letter && sentence->start == renderer->letters))
        return NULL;
    return json_object_get(renderer->claims, sentence->fingerprint) ? sentence : NULL;
}

static void make_room(Renderer *renderer, const Sentence *sentence)
{
    if (sentence != renderer->current)
        keep_made(renderer, 0);
    renderer->current = sentence;
    if (!renderer->made->len) {
        json_t *holder = last_of(renderer->blocks);
        if (sentence) {
            json_t *node = json_pack("[s, {s:O, s:o*}]", "claimed", "rows",
                                     json_object_get(renderer->claims, sentence->fingerprint), "continued",
                                     sentence == renderer->marked ? json_true() : NULL);
            json_array_append_new(holder, node);
            holder = node;
            renderer->marked = sentence;
        }
        g_ptr_array_add(renderer->made, holder);
    }
    while (renderer->made->len <= MIN(json_array_size(renderer->spans), DEEPEST - 1)) {
        keep_made(renderer, renderer->made->len);
        open_in(renderer->made, json_copy(json_array_get(renderer->spans, renderer->made->len - 1)));
    }
}

static int add_text(G_GNUC_UNUSED MD_TEXTTYPE type, const char *text, MD_SIZE size, void *data)
{
    Renderer *renderer = data;
    for (const char *at = text; at < text + size; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_letter = blocks_is_letter(character);
        if (!is_letter && !g_unichar_isspace(character))
            continue;
        make_room(renderer, claimed_sentence(renderer, is_letter));
        g_string_append_unichar(renderer->text, character);
        renderer->letters += is_letter;
    }
    return 0;
}

json_t *document_render(const Document *document, const json_t *claims, const char *base)
{
    json_auto_t *root = json_array(), *spans = json_array();
    g_autoptr(GPtrArray) blocks = g_ptr_array_new(), made = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_ptr_array_add(blocks, root);
    Renderer renderer = {document,       claims,       base,        .blocks = blocks,
                         .spans = spans, .made = made, .text = text};
    const MD_PARSER callbacks = {.flags = BLOCKS_DIALECT,
                                 .enter_block = enter_block,
                                 .leave_block = leave_block,
                                 .enter_span = enter_span,
                                 .leave_span = leave_span,
                                 .text = add_text};
    g_autofree char *markdown = blocks_prepare(document->markdown);
    if (md_parse(markdown, (MD_SIZE)strlen(markdown), &callbacks, &renderer) != 0)
        g_error("md4c ran out of memory");
    return json_incref(json_array_get(root, 0));
}
