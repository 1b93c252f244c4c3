/* Finding frames: scopes say where to look, selectors what for. */
#include "judge/reader.h"

#include <string.h>

Scope *scope_open(Case *t, ScopeKind kind)
{
    await_reaction(t);
    Scope *scope = allocate(t, sizeof *scope);
    *scope = (Scope){.kind = kind,
                     .from = transcript_length(t->transcript),
                     .to = SIZE_MAX,
                     .untagged_to = SIZE_MAX,
                     .opened_at = now(),
                     .tag = text(t, "%s-%u", t->nonce, t->scopes->len)};
    g_ptr_array_add(t->scopes, scope);
    return scope;
}

Scope *watch(Case *t)
{
    return scope_open(t, SCOPE_CASE);
}

Scope *watch_stack(Case *t)
{
    return scope_open(t, SCOPE_STACK);
}

Scope *since_boot(Case *t)
{
    Scope *scope = watch_stack(t);
    scope->from = 0;
    return scope;
}

Scope *during_boot(Case *t)
{
    Scope *scope = since_boot(t);
    scope->to = t->judge->boot_length;
    return scope;
}

static size_t first_since(Case *t, double moment)
{
    size_t seq = transcript_length(t->transcript);
    while (seq && transcript_at(t->transcript, seq - 1)->at >= moment)
        seq--;
    return seq;
}

Scope *between(Case *t, double from, double to)
{
    Scope *scope = watch_stack(t);
    scope->from = first_since(t, from);
    scope->to = first_since(t, to);
    return scope;
}

Scope *after(Case *t, const Scope *scope, const Frame *frame)
{
    if (frame->missing)
        conclude(
            t, check_new(t, (Check){"the frame to look after came", .control = true, .expected = "a frame"}),
            "missing", NULL);
    Scope *part = allocate(t, sizeof *part);
    *part = *scope;
    part->whole = scope->whole ?: scope;
    part->from = MAX(scope->from, frame->seq + 1);
    return part;
}

void close_scope(Case *t, Scope *scope)
{
    await_reaction(t);
    scope->to = transcript_length(t->transcript);
}

Scope *ending_at(Case *t, Scope *scope, const char *selector)
{
    scope->ends = selector_parse(t, selector, ENTRY_BUS);
    return scope;
}

const char *tag_of(const Scope *scope)
{
    return scope->tag;
}

double opened_at(const Scope *scope)
{
    return scope->opened_at;
}

bool entry_is_own(const Case *t, const Entry *entry)
{
    return entry->tag ? g_str_has_prefix(entry->tag, t->nonce) : entry_mentions(entry, t->token);
}

static bool scope_holds(const Case *t, const Scope *scope, const Entry *entry)
{
    if (entry->seq < scope->from || entry->seq >= scope->to || entry->probe)
        return false;
    if (scope->whole)
        return scope_holds(t, scope->whole, entry);
    if (scope->kind == SCOPE_STIMULUS && entry->tag)
        return g_str_equal(entry->tag, scope->tag);
    return scope->kind == SCOPE_STACK || (entry->seq < scope->untagged_to && entry_is_own(t, entry));
}

static bool read_kind(Selector *selector, const char *word)
{
    selector->twin = g_str_equal(word, "twin");
    selector->echo = g_str_equal(word, "echo");
    for (EntryKind kind = ENTRY_BUS; kind <= ENTRY_SOCKET; kind++) {
        if (g_str_equal(word, entry_kind_name(kind))) {
            selector->kind = kind;
            return true;
        }
    }
    return selector->twin || selector->echo;
}

const Selector *selector_parse(Case *t, const char *source, EntryKind kind)
{
    const char *pattern = strchr(source, '{');
    while (pattern && pattern > source && pattern[-1] == '$')
        pattern = strchr(pattern + 1, '{');
    Selector *selector = allocate(t, sizeof *selector);
    selector->kind = kind;
    selector->pattern = pattern ? parse_pattern(t, pattern) : NULL;

    char *head =
        g_strstrip((char *)expand(t, text(t, "%.*s", pattern ? (int)(pattern - source) : -1, source)));
    selector->shown = pattern ? text(t, "%s %s", head, dump(t, selector->pattern)) : head;
    char **words = case_own(t, g_strsplit(head, " ", -1), (GDestroyNotify)g_strfreev);
    if (g_strv_length(words) % 2 == 0 && *words && read_kind(selector, *words))
        words++;
    bool names_sender = g_strv_length(words) == 3 && g_str_equal(words[1], "from");
    if ((g_strv_length(words) != 1 && !names_sender) || !*words[0])
        cannot_judge(t, "not a selector: %s", source);
    /* No service can send such a topic, so its absence would always hold. */
    if (selector->kind == ENTRY_BUS && holds_accented_name(words[0]))
        cannot_judge(t, "a topic is ASCII, so it takes $plain, $skill or $id: %s", source);
    selector->topics = case_own(t, g_strsplit(words[0], "|", -1), (GDestroyNotify)g_strfreev);
    selector->sender = names_sender ? words[2] : NULL;
    if (names_sender && (strpbrk(selector->sender, "*|") ||
                         (selector->kind == ENTRY_BUS && !t->target->package_of(selector->sender))))
        cannot_judge(t, "there is no service \"%s\"", selector->sender);
    /* Else a call that cannot come would fail a presence, and pass an absence. */
    if (selector->kind == ENTRY_CALL && t->target->without_puppets)
        for (char **topic = selector->topics; *topic; topic++)
            needs_puppets(t, t->target->callers_of(*topic));
    return selector;
}

static bool topic_matches(const char *wanted, const char *topic)
{
    return strchr(wanted, '*') ? g_pattern_match_simple(wanted, topic) : g_str_equal(wanted, topic);
}

bool selector_takes_envelope(const Selector *selector, const Entry *entry)
{
    if (entry->kind != selector->kind || entry->twin != selector->twin ||
        (entry->kind == ENTRY_BUS && g_str_equal(entry->sender, HARNESS_SENDER) != selector->echo) ||
        (selector->sender && !g_str_equal(selector->sender, entry->sender)))
        return false;
    for (char **topic = selector->topics; *topic; topic++)
        if (topic_matches(*topic, entry->type))
            return true;
    return false;
}

bool selector_takes(Case *t, const Selector *selector, const Entry *entry)
{
    return selector_takes_envelope(selector, entry) &&
           (!selector->pattern || pattern_matches(selector->pattern, frame_of(t, entry)->json));
}

const Frame *frame_of(Case *t, const Entry *entry)
{
    static const Frame missing = {.missing = true, .type = "", .sender = "", .raw = ""};
    if (!entry)
        return &missing;
    Frame *frame = g_hash_table_lookup(t->frames, entry);
    if (frame)
        return frame;
    const json_t *json = case_own_json(t, entry_parse(entry));
    frame = allocate(t, sizeof *frame);
    *frame = (Frame){.seq = entry->seq,
                     .at = entry->at,
                     .kind = entry->kind,
                     .type = entry->type,
                     .sender = entry->sender,
                     .raw = entry->raw,
                     .size = entry->size,
                     .strict = entry->strict,
                     .json = json,
                     .data = json_object_get(json, "data"),
                     .context = json_object_get(json, "context")};
    g_hash_table_insert(t->frames, (void *)entry, frame);
    return frame;
}

static bool is_wanted(Case *t, const Scope *scope, const Selector *selector, const Entry *entry)
{
    return entry->kind == selector->kind && scope_holds(t, scope, entry) &&
           selector_takes(t, selector, entry);
}

const Entry *scope_next(Case *t, const Scope *scope, const Selector *selector, size_t *cursor)
{
    const Entry *entry;
    for (*cursor = MAX(*cursor, scope->from);
         *cursor < scope->to && (entry = transcript_at(t->transcript, *cursor));) {
        ++*cursor;
        if (is_wanted(t, scope, selector, entry))
            return entry;
    }
    return NULL;
}

static const Frame *const *show(Case *t, const Query *query, GPtrArray *entries)
{
    if (t->reader)
        t->reader->read(t->reader, t, query, entries);
    GPtrArray *shown = case_list_new(t);
    EACH_OF (const Entry, entry, entries)
        if (!t->reader || ((!query->scope || scope_holds(t, query->scope, entry)) &&
                           (!query->selector || selector_takes(t, query->selector, entry))))
            g_ptr_array_add(shown, (void *)frame_of(t, entry));
    g_ptr_array_add(shown, NULL);
    return (const Frame *const *)shown->pdata;
}

/* A line of the log bears no tag, so only its words or the lack of company can make it this case's. */
static bool may_be_another_cases(const Case *t, const Query *query)
{
    return query->selector->kind == ENTRY_LOG && query->scope->kind == SCOPE_STACK && query->scope->from &&
           !t->plan.info.alone && !strstr(query->selector->shown, t->nonce);
}

const Frame *const *read_frames(Case *t, Query query)
{
    if (may_be_another_cases(t, &query))
        cannot_judge(t, "another case could cause \"%s\", so this one must run alone", query.selector->shown);
    GPtrArray *entries = case_list_new(t);
    const Entry *entry;
    for (size_t cursor = 0; !(query.only_first && entries->len) &&
                            (entry = scope_next(t, query.scope, query.selector, &cursor));)
        g_ptr_array_add(entries, (void *)entry);
    return show(t, &query, entries);
}

const Frame *read_entry(Case *t, Query query, const Entry *entry)
{
    GPtrArray *entries = case_list_new(t);
    if (entry)
        g_ptr_array_add(entries, (void *)entry);
    return *show(t, &query, entries) ?: frame_of(t, NULL);
}

typedef struct {
    const Scope *scope;
    const Selector *selector;
    size_t wanted, cursor;
} Search;

static bool enough_found(Case *t, void *data)
{
    Search *search = data;
    for (const Entry *entry;
         search->wanted && (entry = scope_next(t, search->scope, search->selector, &search->cursor));) {
        search->wanted--;
        if (!search->selector->echo)
            note_reaction(t, entry->seq);
    }
    return !search->wanted;
}

static bool may_be_found(G_GNUC_UNUSED const Case *t, const Entry *entry, const void *search)
{
    return selector_takes_envelope(((const Search *)search)->selector, entry);
}

const Frame *scope_await(Case *t, const Scope *scope, const Selector *selector, size_t count,
                         const Check *check)
{
    wait_patiently(t,
                   &(Wait){enough_found, &(Search){scope, selector, count, 0}, 1U << selector->kind,
                           may_be_found, .any_entry = scope->kind == SCOPE_STACK},
                   scope);
    return *read_frames(t, (Query){scope, selector, .check = check, true}) ?: frame_of(t, NULL);
}

const Frame *await_frame(Case *t, const Scope *scope, const char *selector)
{
    return scope_await(t, scope, selector_parse(t, selector, ENTRY_BUS), 1, NULL);
}

const Frame *await_frame_for(Case *t, const Scope *scope, const char *selector, double seconds)
{
    Query query = {scope, selector_parse(t, selector, ENTRY_BUS), .only_first = true};
    wait_until(t,
               &(Wait){enough_found, &(Search){scope, query.selector, 1, 0}, 1U << query.selector->kind,
                       may_be_found, .any_entry = scope->kind == SCOPE_STACK},
               now() + seconds);
    return *read_frames(t, query) ?: frame_of(t, NULL);
}

const Frame *first_frame(Case *t, const Scope *scope, const char *selector)
{
    await_reaction(t);
    Query query = {scope, selector_parse(t, selector, ENTRY_BUS), .only_first = true};
    note_names_sought(t, query.selector->shown);
    return *read_frames(t, query) ?: frame_of(t, NULL);
}

const Frame *const *all_frames(Case *t, const Scope *scope, const char *selector)
{
    await_reaction(t);
    Query query = {scope, .selector = selector_parse(t, selector, ENTRY_BUS)};
    note_names_sought(t, query.selector->shown);
    return read_frames(t, query);
}

size_t count_frames(Case *t, const Scope *scope, const char *selector)
{
    return g_strv_length((char **)all_frames(t, scope, selector));
}
