#include "subjects/exceptions.h"

#define MOST_LINES 8

static bool holds(const char *regex, const char *value)
{
    return g_regex_match_simple(regex, value, 0, 0);
}

static bool is_a(const json_t *exception, const char *regex)
{
    EACH_ITEM (type, json_at(exception, "types"))
        if (holds(regex, field(type, "")))
            return true;
    return false;
}

static bool is_own(const json_t *account, const json_t *place)
{
    const char *code = field(account, "code"), *file = field(place, "file");
    return g_str_has_prefix(file, code) && strchr("/.", file[strlen(code)]);
}

static bool passes_through(const json_t *exception, const char *regex)
{
    EACH_ITEM (place, json_at(exception, "stack"))
        if (holds(regex, field(place, "file")))
            return true;
    return false;
}

const json_t *uncaught_exception(const json_t *account, const json_t *facts)
{
    EACH_ITEM (fact, facts) {
        /* A traceback starts where the exception was caught. Workshop aborts a handler by raising in it. */
        bool caught =
            field_is(fact, "how", "logged") && !holds("/ovos_(workshop|utils)/", field(fact, "stack.0.file"));
        bool own = field_is(fact, "how", "raised") ||
                   holds("^(wrapper|_handle_\\w+)$", field(fact, "stack.0.function"));
        EACH_ITEM (place, json_at(fact, "stack"))
            own |= is_own(account, place);
        if (field_is(fact, "kind", "exception") && own && !caught && !is_a(fact, "^Abort(Event|Question)$"))
            return fact;
    }
    return NULL;
}

static bool has_fact(const json_t *facts, const char *kind)
{
    EACH_ITEM (fact, facts)
        if (field_is(fact, "kind", kind))
            return true;
    return false;
}

bool reached_outside(const json_t *facts)
{
    return has_fact(facts, "connection") || has_fact(facts, "program");
}

/* What code raises when it goes on with the nothing that a failed request gave it. */
static bool lacks_data(const json_t *exception)
{
    return strstr(field(exception, "text"), "NoneType") ||
           is_a(exception, "^(LookupError|JSONDecodeError|StopIteration|UnboundLocalError|RetryError)$");
}

static const char *want_of(const json_t *account, const json_t *facts, const json_t *exception)
{
    const char *message = field(exception, "text");
    bool slip =
        holds("^(NameError|AttributeError|TypeError|SyntaxError|ModuleNotFoundError|ZeroDivisionError)$",
              field(exception, "type"));
    bool connected = has_fact(facts, "connection"), ran = has_fact(facts, "program");
    if (connected &&
        is_a(exception,
             "^(ConnectionError|gaierror|URLError|RequestException|HTTPError|TransportError|TimeoutError)$"))
        return "the network";
    if (ran && (is_a(exception, "^(CalledProcessError|TimeoutExpired)$") ||
                (is_a(exception, "^OSError$") && passes_through(exception, "/subprocess\\.py$"))))
        return "a program";
    if (!slip &&
        holds("(?i)api[ _-]?(key|token)|access[ _]token|credential|password|^'(key|token|secret|app_?id)'$",
              message))
        return "a key";
    if (!slip && (holds("\\bDISPLAY\\b|(?i:(open|connect to|no) (a |the )?display|X server)", message) ||
                  is_a(exception, "^(ScreenShotError|DisplayError|TclError)$")))
        return "a display";
    if (is_a(exception, "^(PortAudioError|ALSAAudioError|DBusException|DBusError)$") ||
        (is_a(exception, "^(OSError|ImportError)$") &&
         holds("'/(dev|run|proc|sys|etc|var|opt|media)/|cannot open shared object", message)))
        return "a device or a library of the system's";
    if (is_a(exception, "^TimeoutError$"))
        return "an answer from a service that is not there";
    if (connected &&
        (lacks_data(exception) ||
         (!slip && holds("(?i)connect|download|fetch|proxy|offline|network|internet|unreachable", message))))
        return "the network";
    if (ran && lacks_data(exception))
        return "a program";
    return has_fact(json_at(account, "facts"), "connection") && lacks_data(exception)
               ? "the network, which it tried while it loaded"
               : NULL;
}

const char *want_behind(Case *t, const json_t *account, const json_t *facts, const json_t *exception)
{
    const char *want = want_of(account, facts, exception);
    return want ? text(t, "needs %s (%s)", want, field(exception, "type")) : NULL;
}

void place_defect(Case *t, const json_t *account, const json_t *stack, Defect *defect)
{
    int lines = 0;
    EACH_ITEM (place, stack) {
        const char *file = own_path(account, field(place, "file"));
        if (is_own(account, place)) {
            defect->file = file;
            defect->line = field_int(place, "line");
        }
        if ((lines || is_own(account, place)) && *file != '<' &&
            (lines++ < MOST_LINES || is_own(account, place)))
            defect->traceback =
                text(t, "%s%s:%d, in %s\n    %s\n", defect->traceback ?: "", file, field_int(place, "line"),
                     field(place, "function"), field(place, "code"));
    }
}

void judge_exception(Case *t, const char *part, const char *label, const json_t *account, const json_t *facts,
                     const json_t *exception, const char *said)
{
    const char *want = exception ? want_behind(t, account, facts, exception) : NULL;
    if (want) {
        skip_part(t, part, want);
        return;
    }
    const json_t *handler =
        json_object_get(json_at(account, "handlers"), part ?: "") ?: json_at(account, "place");
    const char *message = field(exception, "text");
    Defect defect = {text(t, "%s: %.*s", field(exception, "type"), (int)strcspn(message, "\n"), message),
                     "no exception",
                     handler ? own_path(account, field(handler, "file")) : NULL,
                     field_int(handler, "line"),
                     said,
                     .by_place = true};
    place_defect(t, account, json_at(exception, "stack"), &defect);
    judge_part(t, part, label, exception ? &defect : NULL);
}
