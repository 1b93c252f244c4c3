#include "matrix/record.h"

#include "matrix/fields.h"

static const char *const status_names[] = {"judged", "blocked", "absent", "unstable", "error"};

const char *status_name(Status status)
{
    return status_names[status];
}

json_t *finding_to_json(const Finding *f)
{
    return json_pack(
        "{s:s, s:s, s:s*, s:s*, s:o*, s:O*, s:O*, s:o*, s:s*, s:s*, s:o*, s:o*, s:O*, s:o*, s:O*}", "label",
        f->label, "seen", f->seen, "expected", f->expected, "file", f->file, "line",
        f->file ? json_integer(f->line) : NULL, "sent", f->sent, "near", f->near, "frame",
        f->frame == NO_FRAME ? NULL : json_integer(f->frame), "sender", f->sender, "package", f->package,
        "fatal", f->fatal ? json_true() : NULL, "advice", f->advice ? json_true() : NULL, "theft", f->theft,
        "times", f->times ? json_integer(f->times) : NULL, "turns", f->turns);
}

static Finding finding_from_json(json_t *json)
{
    Finding f = {"", "", .frame = NO_FRAME};
    json_unpack(json, "{s:s, s:s, s?s, s?s, s?i, s?O, s?O, s?I, s?s, s?s, s?b, s?b, s?O, s?i, s?O}", "label",
                &f.label, "seen", &f.seen, "expected", &f.expected, "file", &f.file, "line", &f.line, "sent",
                &f.sent, "near", &f.near, "frame", &f.frame, "sender", &f.sender, "package", &f.package,
                "fatal", &f.fatal, "advice", &f.advice, "theft", &f.theft, "times", &f.times, "turns",
                &f.turns);
    return f;
}

static json_t *voided_to_json(const void *item)
{
    const Voided *v = item;
    return json_pack("{s:s, s:s?, s:s?, s:s*, s:s*, s:I}", "reason", v->reason, "sender", v->sender, "gap",
                     v->gap, "showed", v->showed, "stack", v->stack, "seq", v->seq);
}

static Voided voided_from_json(const json_t *json)
{
    return (Voided){field(json, "reason"),        json_text_at(json, "sender"), json_text_at(json, "gap"),
                    json_text_at(json, "showed"), json_text_at(json, "stack"),  field_int(json, "seq")};
}

static json_t *label_to_json(const void *label)
{
    return json_string(label);
}

static json_t *any_finding_to_json(const void *finding)
{
    return finding_to_json(finding);
}

static json_t *list_of(const GPtrArray *items, json_t *(*to_json)(const void *item))
{
    json_t *list = json_array();
    EACH_OF (const void, item, items)
        json_array_append_new(list, to_json(item));
    return list;
}

json_t *record_to_json(const Record *r)
{
    json_t *json = json_pack(
        "{s:s, s:s, s:s*, s:i, s:s, s:s, s:s*, s:s*, s:f, s:s*, s:o, s:o, s:o, s:o*, s:o*, s:s*, s:O*, s:O*}",
        "clause", r->clause, "case", r->name, "file", r->file, "line", r->line, "status",
        status_name(r->status), "bridge", r->bridge ? "on" : "off", "via", r->legacy ? "legacy" : NULL,
        "reason", r->reason, "seconds", r->seconds, "stack", r->stack, "held",
        list_of(r->held, label_to_json), "controls", list_of(r->controls, label_to_json), "findings",
        list_of(r->findings, any_finding_to_json), "blocked_by",
        r->blocked_by ? finding_to_json(r->blocked_by) : NULL, "voided",
        r->voided->len ? list_of(r->voided, voided_to_json) : NULL, "traceback", r->traceback, "frames",
        r->frames, "audit", r->audit);
    EACH_OF (const Record, part, r->parts)
        json_array_append_new(list_at(json, "parts"), record_to_json(part));
    if (r->reused)
        json_object_set_new(json, "reused", json_true());
    if (r->foreign)
        json_object_set_new(json, "foreign", json_integer(r->foreign));
    if (r->repeats > 1)
        json_object_set_new(json, "repeats", json_integer(r->repeats));
    if (r->stands_in_for)
        json_object_set_new(json, "stands_in_for",
                            json_pack("{s:s, s:O}", "case", r->stands_in_for, "replaced", r->replaced));
    return json;
}

static void read_labels(Record *record, GPtrArray *labels, const json_t *list)
{
    EACH_ITEM (label, list)
        g_ptr_array_add(labels, (void *)record_keep(record, field(label, "")));
}

Record *record_from_json(json_t *json)
{
    if (!json_text_at(json, "clause") || !json_text_at(json, "case"))
        return NULL;
    Record *record = record_new(field(json, "clause"), field(json, "case"), json_text_at(json, "file"),
                                field_int(json, "line"));
    Status status = STATUS_JUDGED;
    while (status < STATUS_ERROR && !field_is(json, "status", status_name(status)))
        status++;
    record_end(record, status, json_text_at(json, "reason"));
    record->bridge = !field_is(json, "bridge", "off");
    record->legacy = field_is(json, "via", "legacy");
    record->seconds = json_number_value(json_at(json, "seconds"));
    record->repeats = field_int(json, "repeats") ?: 1;
    record->foreign = (unsigned)field_int(json, "foreign");
    record->stack = record_keep(record, json_text_at(json, "stack"));
    record->traceback = record_keep(record, json_text_at(json, "traceback"));
    record->stands_in_for = record_keep(record, json_text_at(json, "stands_in_for.case"));
    record->replaced = json_incref(json_at(json, "stands_in_for.replaced"));
    record->frames = json_incref(json_at(json, "frames"));
    record->audit = json_incref(json_at(json, "audit"));
    read_labels(record, record->held, json_at(json, "held"));
    read_labels(record, record->controls, json_at(json, "controls"));
    EACH_ITEM (finding, json_at(json, "findings"))
        record_add_finding(record, finding_from_json(finding));
    if (json_at(json, "blocked_by") || status == STATUS_BLOCKED)
        record_block(record, finding_from_json(json_at(json, "blocked_by")));
    EACH_ITEM (voided, json_at(json, "voided"))
        record_add_voided(record, voided_from_json(voided));
    EACH_ITEM (part, json_at(json, "parts"))
        if (json_text_at(part, "clause") && json_text_at(part, "case"))
            g_ptr_array_add(record->parts, record_from_json(part));
    return record;
}
