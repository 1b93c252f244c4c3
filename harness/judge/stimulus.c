/* What a case sends, and the scope that each stimulus opens. */
#include "judge/case.h"

void note_sent(Case *t, const char *what)
{
    g_ptr_array_add(t->sent, (void *)what);
    note_names_sent(t, what);
    t->stack_rested = false;
}

void drop_absent_members(json_t *object)
{
    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe (object, next, key, member)
        if (g_strcmp0(json_string_value(member), "@absent") == 0)
            json_object_del(object, key);
}

const char *note_frame_sent(Case *t, const json_t *frame)
{
    const char *line = case_own(t, json_exact_line(frame), g_free);
    note_sent(t, line);
    return line;
}

void send_frame(Case *t, const json_t *frame)
{
    note_unheard(t);
    t->target->send(t->target->stack, note_frame_sent(t, frame));
}

void note_unheard(Case *t)
{
    t->unheard_from = transcript_length(t->transcript) + 1;
    t->unheard_is_order = false;
}

Scope *open_stimulus(Case *t, const char *topic)
{
    Scope *scope = scope_open(t, SCOPE_STIMULUS);
    for (guint i = 0; i < t->scopes->len; i++) {
        Scope *earlier = t->scopes->pdata[i];
        if (g_strcmp0(earlier->topic, topic) == 0)
            earlier->untagged_to = MIN(earlier->untagged_to, scope->from);
    }
    scope->topic = topic;
    return scope;
}
