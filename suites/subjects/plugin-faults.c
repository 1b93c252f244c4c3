#include "subjects/plugin-faults.h"

#include "subjects/exceptions.h"

#define LONGEST_SHOWN 120

static bool holds(const char *regex, const char *value)
{
    return g_regex_match_simple(regex, value, 0, 0);
}

const json_t *fact_of(const json_t *facts, const char *kind, const char *method)
{
    EACH_ITEM (fact, facts)
        if (field_is(fact, "kind", kind) && (!method || field_is(fact, "method", method)))
            return fact;
    return NULL;
}

const json_t *unfinished_call(const json_t *facts, const char *but)
{
    EACH_ITEM (call, facts) {
        bool open = field_is(call, "kind", "began") && json_is_true(json_at(call, "outermost")) &&
                    !(but && field_is(call, "method", but));
        for (size_t i = call_index + 1; open && i < json_array_size(facts); i++)
            open = !fields_equal(call, json_array_get(facts, i), NAMES("number"));
        if (open)
            return call;
    }
    return NULL;
}

static const json_t *last_own_place(Case *t, const json_t *account, const json_t *exception)
{
    const json_t *last = NULL;
    const char *code = json_text_at(account, "code");
    EACH_ITEM (place, code ? json_at(exception, "stack") : NULL)
        if (g_str_has_prefix(field(place, "file"), text(t, "%s/", code)) ||
            field_is(place, "file", text(t, "%s.py", code)))
            last = place;
    return last;
}

/* Such as an abstract class, or one that lacks what its base class would have set up. */
static bool is_about_its_class(Case *t, const json_t *account, const json_t *exception)
{
    const char *class = json_text_at(account, "class");
    return class && holds("^(Type|Attribute)Error$", field(exception, "type")) &&
           holds(text(t, "'%s' object|abstract class %s\\b|\\b%s\\(\\) takes", class, class, class),
                 field(exception, "text"));
}

const json_t *plugins_exceptions(Case *t, const json_t *account, const json_t *facts)
{
    json_t *found = parse(t, J([]));
    EACH_ITEM (fact, facts) {
        /* What a half-made object raises as it is dropped is no further fault. */
        if (field_is(fact, "kind", "raised") && field_is(fact, "method", "__init__") &&
            json_array_size(found))
            break;
        if (field_is(fact, "kind", "exception") && !field_is(fact, "how", "raised") &&
            (g_str_has_prefix(field(fact, "how"), "call ") || last_own_place(t, account, fact) ||
             is_about_its_class(t, account, fact)))
            json_array_append(found, fact);
    }
    return found;
}

const char *sought_in_vain(Case *t, const json_t *account, const char *stage)
{
    for (const char *const *each = NAMES(stage, "loading"); *each; each++) {
        const json_t *facts = json_at(json_at(account, *each), "facts"),
                     *program = fact_of(facts, "no program", NULL);
        if (program)
            return text(t, "needs the program %s", field(program, "name"));
        if (fact_of(facts, "connection", NULL))
            return "needs the network, or a server";
    }
    return NULL;
}

/* What plugins say when they lack something, beyond what a skill would. */
static const struct {
    const char *words, *want;
} complaints[] = {
    {"(?i)\\bmodels?\\b|\\.(onnx|tflite|pb|pt|gguf)\\b|checkpoint", "a model"},
    {"(?i)not installed|\\binstall\\b|executable|\\bbinary\\b|command not found|\\bin (the )?\\$?PATH",
     "a program"},
    {"(?i)\\b(device|sound ?card|mixer|gpio|i2c|serial port|raspberry|cuda)\\b", "a device"},
    {"(?i)(unsupported|invalid|unknown) lang|lang\\w* .*not (supported|available)|support\\w* .*\\blang",
     "another language"},
    {"(?i)\\b(config|configured?|configuration|settings?)\\b", "a setting"},
};

static const char *want_of(Case *t, const json_t *account, const json_t *facts, const json_t *exception)
{
    const char *type = field(exception, "type"), *message = field(exception, "text");
    const json_t *place = last_own_place(t, account, exception);
    const json_t *program =
        fact_of(facts, "no program", NULL) ?: fact_of(json_at(account, "facts"), "no program", NULL);
    /* A Python package that it needs is for its author to declare. */
    if (has_text(json_at(exception, "types"), "ModuleNotFoundError"))
        return NULL;
    const char *want = want_behind(t, account, facts, exception);
    if (want)
        return want;
    bool slip =
        holds("^((Name|Attribute|Type|Syntax|Indentation|ZeroDivision|Index|UnboundLocal)Error)$", type) ||
        holds("^cannot import name", message);
    if (program && (!slip || strstr(message, "NoneType")))
        return text(t, "needs the program %s (%s)", field(program, "name"), type);
    if (holds("^no function 'lib", message))
        return text(t, "needs a library of the system's (%s)", type);
    if (g_str_equal(type, "KeyError") && holds("config\\w*\\[", field(place, "code")))
        return text(t, "needs the setting %s (%s)", message, type);
    for (size_t i = 0; place && !slip && i < G_N_ELEMENTS(complaints); i++)
        if (holds(complaints[i].words, message))
            return text(t, "needs %s (%s: %.*s)", complaints[i].want, type,
                        (int)MIN(LONGEST_SHOWN, strcspn(message, "\n")), message);
    return NULL;
}

Defect *defect_at(Case *t, const json_t *account, const json_t *call, const char *seen, const char *expected)
{
    const json_t *place =
        json_text_at(call, "place.file") ? json_at(call, "place") : json_at(account, "place");
    Defect *defect = allocate(t, sizeof *defect);
    *defect = (Defect){seen, expected, own_path(account, field(place, "file")), field_int(place, "line"),
                       .said = json_text_at(account, "said")};
    return defect;
}

static const json_t *call_left_by(Case *t, const json_t *facts, const json_t *exception)
{
    EACH_ITEM (call, facts)
        if (field_is(call, "kind", "began") &&
            field_is(exception, "how", text(t, "call %d", field_int(call, "number"))))
            return call;
    return NULL;
}

bool judge_stage(Case *t, const json_t *account, const char *stage, const json_t *excused)
{
    const json_t *record = json_at(account, stage), *facts = json_at(record, "facts");
    const json_t *exceptions = plugins_exceptions(t, account, facts), *call = unfinished_call(facts, NULL);
    const char *said = g_str_equal(stage, "working") ? json_text_at(account, "said") : NULL;
    EACH_ITEM (exception, exceptions) {
        const char *want = want_of(t, account, facts, exception), *message = field(exception, "text");
        bool own = last_own_place(t, account, exception);
        if (want)
            skip_part(t, NULL, want);
        if (want || (excused && !own))
            continue;
        Defect *defect =
            defect_at(t, account, call_left_by(t, facts, exception),
                      text(t, "%s: %.*s", field(exception, "type"), (int)strcspn(message, "\n"), message),
                      "no exception");
        defect->said = said;
        defect->by_place = own;
        place_defect(t, account, json_at(exception, "stack"), defect);
        judge_part(t, NULL, "it raises nothing", defect);
    }
    const json_t *exit = json_at(record, "exit"), *stuck = json_at(record, "stuck");
    if (!call || !(exit || stuck))
        return !json_array_size(exceptions);
    const char *want = stuck ? sought_in_vain(t, account, stage) : NULL;
    Defect *defect = defect_at(t, account, call,
                               exit ? text(t, "its service ended during %s, with exit code %d",
                                           field(call, "method"), (int)json_integer_value(exit))
                                    : text(t, "%s does not return", field(call, "method")),
                               "the call returns");
    defect->said = said;
    place_defect(t, account, stuck, defect);
    if (want)
        skip_part(t, NULL, want);
    else
        judge_part(t, NULL, "its service goes on", defect);
    return false;
}

const json_t *call_with_bad_result(Case *t, const json_t *account)
{
    const Kind *kind = case_row(t);
    EACH_ITEM (call, kind->result ? json_at(account, "working.facts") : NULL)
        if (field_is(call, "kind", "returned") && field_is(call, "method", kind->method) &&
            !matches(t, call, kind->result))
            return call;
    return NULL;
}

/* By type, since the values hold paths and ids that differ in each run. */
static const char *shape_of(Case *t, const json_t *value, int depth)
{
    if (json_is_array(value) && depth < 2) {
        const char *items = NULL;
        EACH_ITEM (item, value)
            if (item_index < 4)
                items = text(t, "%s%s%s", items ?: "", items ? ", " : "", shape_of(t, item, depth + 1));
        return text(t, "(%s)", items ?: "");
    }
    return json_is_array(value)                       ? "list"
           : json_is_string(value)                    ? "str"
           : json_is_number(value)                    ? "number"
           : json_is_boolean(value)                   ? "bool"
           : json_is_integer(json_at(value, "bytes")) ? "bytes"
           : json_is_object(value)                    ? json_text_at(value, "object") ?: "dict"
                                                      : "None";
}

Defect *bad_result(Case *t, const json_t *account, const json_t *call)
{
    const Kind *kind = case_row(t);
    bool names_file = strstr(kind->result, "size") && json_text_at(call, "value.0");
    const char *file = !names_file || field_int(call, "size")   ? ""
                       : json_is_integer(json_at(call, "size")) ? ", and that file is empty"
                                                                : ", and there is no such file";
    return defect_at(t, account, call,
                     text(t, "%s returned %s%s", kind->method, shape_of(t, json_at(call, "value"), 0), file),
                     kind->result_in_words);
}
