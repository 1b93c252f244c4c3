/* Templates as they reach an engine, and phrases as they are spoken. */
#include "support/definitions.h"

typedef const char *SampleFault(const char *sample);

/* A case is no author: its samples are often odd, and the rest of its traffic is still to be judged. */
static void rule_samples(Watch *w, const Heard *frame, SampleFault *fault_of, const char *expected)
{
    if (g_strcmp0(frame->sender, HARNESS_SENDER) == 0)
        return;
    json_auto_t *samples = samples_in(frame->data);
    const char *fault = NULL;
    EACH_ITEM (sample, samples)
        fault = fault ?: fault_of(json_string_value(sample));
    if (json_array_size(samples))
        rule_holds_if(w, !fault, expected, fault);
}

/* Spaces are not judged, as expansion mends them. */
static const char *normal_form_fault(const char *sample)
{
    for (bool in_name = false; *sample; sample = g_utf8_next_char(sample)) {
        gunichar letter = g_utf8_get_char(sample);
        in_name = letter == '{' || letter == '<' || (in_name && letter != '}' && letter != '>');
        if (in_name || (letter < 128 && strchr("()[]|}>", (int)letter)))
            continue;
        if (g_unichar_tolower(letter) != letter)
            return "a sample with a capital";
        if (g_unichar_ispunct(letter))
            return "a sample with punctuation";
    }
    return NULL;
}

MONITOR(
    "INTENT-1/2/templates-are-normalised", .label = "each sample is plain words in lower case",
    .topics = DEFINITIONS,
    .passes =
        J([{"type": "ovos.intent.register.template", "data": {"samples": ["(é|2) [at] {date:my_day}"]}}]),
    .fails = J([{"type": "ovos.intent.register.keyword", "data": {"required": [{"samples": ["what's"]}]}}]))
{
    rule_samples(w, frame, normal_form_fault, "lower case, and no punctuation");
}

static const char *single_branch_fault(const char *sample)
{
    guint64 branched = 0; /* a bit for each open group, the innermost lowest */
    for (int depth = 0; *sample && depth < 64; sample++) {
        if (*sample == ')' && depth && !(branched & 1))
            return "a group with one branch";
        if (*sample == '(' || *sample == '[') {
            depth++;
            branched <<= 1;
        } else if ((*sample == ')' || *sample == ']') && depth) {
            depth--;
            branched >>= 1;
        }
        branched |= *sample == '|';
    }
    return NULL;
}

MONITOR("INTENT-1/3.2/groups-have-two-branches", .label = "each group offers a choice", .topics = DEFINITIONS,
        .passes = J([{"type": "ovos.intent.register.template", "data": {"samples": ["a (b [c]|) [d]"]}}]),
        .fails = J([{"type": "ovos.intent.register.template", "data": {"samples": ["a ((b|c) d)"]}}]))
{
    rule_samples(w, frame, single_branch_fault, "two branches or more");
}

MONITOR("INTENT-1/5.6/empty-type-dropped", .label = "no dispatch has a type without entries", .topics = "*:*",
        .passes = J([{"type": "a:b", "data": {"typed_slots": {"date": [{}]}}}]),
        .fails = J([{"type": "a:b", "data": {"typed_slots": {"date": []}}}]))
{
    EACH_MEMBER (type, entries, json_object_get(frame->data, "typed_slots"))
        rule_holds_if(w, !json_is_array(entries) || json_array_size(entries), "entries for each type",
                      "a type with none");
}

static bool has_open_slot(const char *phrase)
{
    for (; (phrase = strchr(phrase, '{')); phrase++) {
        size_t size = strspn(phrase + 1, "abcdefghijklmnopqrstuvwxyz0123456789_:");
        if (g_ascii_islower(phrase[1]) && phrase[1 + size] == '}')
            return true;
    }
    return false;
}

/* Only speech that says which dialog it is, and with which values, is known to be a rendered phrase. */
MONITOR(
    "INTENT-1/5.1/unfilled-phrase-not-spoken", .label = "no dialog is spoken with a slot left open",
    .topics = SPEAK,
    .passes =
        J([{"type": "speak", "data": {"utterance": "hi ann", "meta": {"dialog": "hi", "data": {"name": "ann"}}}}]),
    .fails = J([{"type": "speak", "data": {"utterance": "hi {name}", "meta": {"dialog": "hi", "data": {}}}}]))
{
    const char *dialog = field(frame->data, "meta.dialog");
    const json_t *values = json_at(frame->data, "meta.data");
    bool judged = *dialog && !strchr(dialog, '{') && json_is_object(values);
    EACH_MEMBER (name, value, values)
        judged &=
            !strchr(json_string_value(value) ?: "", '{') && !json_is_array(value) && !json_is_object(value);
    if (judged)
        rule_holds_if(w, !has_open_slot(field(frame->data, "utterance")), "a value in each slot",
                      "a slot is spoken");
}
