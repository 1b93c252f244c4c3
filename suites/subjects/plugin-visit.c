#include "subjects/plugin-visit.h"

#include "subjects/plugin-faults.h"
#include "subjects/plugin-work.h"

#define LOAD_SECONDS 60
#define CALL_SECONDS 30
#define BEGIN_SECONDS 3
#define REST_SECONDS 5
#define THREAD_SECONDS 2
#define LOOK_SECONDS 0.05
#define PROBE_SECONDS 0.25

#define VISITED "$home/subject.visited"

const json_t *stage_facts(Case *t, const Visit *visit)
{
    json_t *facts = parse(t, J([]));
    const char *line = read_file(t, JOURNAL) ?: "";
    size_t number = 0;
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        if (number++ >= visit->stage_from)
            json_array_append_new(facts, json_loadb(line, (size_t)(end - line), JSON_ALLOW_NUL, NULL)
                                             ?: json_object());
    return facts;
}

static const Frame *await_exit(Case *t, const Visit *visit, double seconds)
{
    return await_frame_for(t, visit->life, text(t, "link exited from %s", visit->kind->service), seconds);
}

bool service_has_ended(Case *t, const Visit *visit)
{
    return !await_exit(t, visit, 0)->missing;
}

const json_t *in_service(Case *t, Visit *visit, const char *source)
{
    if (service_has_ended(t, visit))
        return NULL;
    visit->desk = visit->desk ?: given_call(t, "subject.desk");
    allow_seconds(t, 2 * CALL_SECONDS);
    const Frame *outcome = try_python(t, visit->desk, source);
    allow_seconds(t, 0);
    return json_at(outcome->data, "value");
}

bool await_end_of_calls(Case *t, Visit *visit)
{
    for (int looks = 0;
         looks < CALL_SECONDS * timeout_scale(t) / LOOK_SECONDS && !json_at(visit->account, "hung");
         looks++) {
        if (!unfinished_call(stage_facts(t, visit), visit->lasting))
            return !service_has_ended(t, visit);
        if (!await_exit(t, visit, LOOK_SECONDS)->missing)
            return false;
    }
    json_object_set_new(visit->account, "hung", json_true());
    return false;
}

bool await_method(Case *t, Visit *visit, const char *method)
{
    /* The time counts only once the service is at rest, since the machine may be slow. */
    for (int looks = 0, limit = (int)(BEGIN_SECONDS * timeout_scale(t) / LOOK_SECONDS); looks < limit;
         looks++) {
        const json_t *facts = stage_facts(t, visit);
        if (fact_of(facts, "began", method)) {
            await_end_of_calls(t, visit);
            return true;
        }
        if (looks == limit - 2 && await_end_of_calls(t, visit))
            let_stack_rest(t, CALL_SECONDS);
        if (fact_of(facts, "raised", NULL) || !await_exit(t, visit, LOOK_SECONDS)->missing)
            break;
    }
    return fact_of(stage_facts(t, visit), "began", method);
}

static const json_t *end_stage(Case *t, Visit *visit, const char *name)
{
    const json_t *facts = stage_facts(t, visit);
    json_t *stage =
        json_pack("{s:O, s:O*}", "facts", facts, "exit", json_at(await_exit(t, visit, 0)->data, "code"));
    json_object_set_new(visit->account, name, stage);
    if (json_at(visit->account, "hung") && unfinished_call(facts, NULL))
        json_object_set(stage, "stuck",
                        (json_t *)in_service(t, visit, PY((watcher.stacks_at_work(0, True) or [[]])[0])));
    visit->stage_from += json_array_size(facts);
    return stage;
}

static void learn_places(Visit *visit, const json_t *facts)
{
    fields_copy(visit->account, fact_of(facts, "found", NULL), NAMES("site", "code", "place"));
    const json_t *class = fact_of(facts, "class", NULL);
    fields_copy(visit->account, class, NAMES("place"));
    json_object_set(visit->account, "class", json_at(class, "name"));
}

static bool says_ready(Case *t, const Visit *visit)
{
    const char *const *probes = service_named(visit->kind->service)->probes;
    const char *answers = NULL;
    for (; *probes; probes++) {
        emit(t, *probes, NULL, J({"session": "@absent"}));
        answers = answers ? text(t, "%s|%s.response", answers, *probes) : text(t, "%s.response", *probes);
    }
    return !await_frame_for(t, visit->life, text(t, "%s %s", answers, J({"data": {"status": true}})),
                            PROBE_SECONDS)
                ->missing;
}

static bool load(Case *t, Visit *visit)
{
    bool ready = false, failed = false;
    for (int probes = 0; !ready && !failed && probes < LOAD_SECONDS * timeout_scale(t) / PROBE_SECONDS;
         probes++) {
        ready = says_ready(t, visit);
        const json_t *facts = stage_facts(t, visit);
        learn_places(visit, facts);
        failed = service_has_ended(t, visit) || json_array_size(plugins_exceptions(t, visit->account, facts));
    }
    if (!ready && !failed)
        json_object_set_new(visit->account, "hung", json_true());
    /* A service may say that it is ready first, and a plugin may go on loading on a thread. */
    if (ready && !failed && await_end_of_calls(t, visit))
        let_stack_rest(t, REST_SECONDS);
    const json_t *stage = end_stage(t, visit, "loading"), *facts = json_at(stage, "facts");
    learn_places(visit, facts);
    bool loaded = ready && fact_of(facts, "returned", "__init__") && !json_at(stage, "exit") &&
                  !json_at(stage, "stuck") && !json_array_size(plugins_exceptions(t, visit->account, facts));
    json_object_update(visit->account, parse(t, fill(t, J({"ready": $1, "loaded": $2}), ready, loaded)));
    return loaded;
}

/* Most services end without a word to their plugins, and call these methods only when they reload. */
static void shut_down(Case *t, Visit *visit)
{
    const json_t *ended = in_service(t, visit,
                                     fill(t, PY(
                                         names = [name for name in $1.split() if hasattr(instances[-1], name)];
                                         closer = getattr(instances[-1], names[0]) if names else (lambda: None);
                                         place = watcher.witness.place_of(closer);
                                         place = place if watcher.is_own(place.get("file") or "") else $2;
                                         watcher.witness.finishes(lambda: watcher.follow((names or ["shutdown"])[0], place, closer, []), $3)), visit->kind->closers, json_at(visit->account, "place"),
                                          CALL_SECONDS * timeout_scale(t)));
    if (json_is_false(ended))
        json_object_set_new(visit->account, "hung", json_true());
    else
        json_object_set(
            visit->account, "threads",
            (json_t *)in_service(
                t, visit, fill(t, PY(watcher.stacks_at_work($1, False)), THREAD_SECONDS * timeout_scale(t))));
    end_stage(t, visit, "closing");
}

static const char *pay_visit(Case *t)
{
    const Kind *kind = case_row(t);
    Visit visit = {kind, parse(t, NULL), .life = since_boot(t)};
    /* After an earlier visit, the plugin is no longer as it was loaded. */
    if (read_file(t, VISITED)) {
        kill_service(t, service_named(visit.kind->service)->bit);
        write_file(t, JOURNAL, "");
        visit.life = watch_stack(t);
        start_service(t, service_named(visit.kind->service)->bit, NULL);
    }
    write_file(t, VISITED, "");
    if (!load(t, &visit))
        return dump(t, visit.account);

    json_object_set(visit.account, "transformer", (json_t *)in_service(t, &visit, PY(
        {key: watcher.described(getattr(instances[-1], key, None)) for key in ("name", "priority")})));
    visit.kind->put_to_work(t, &visit);
    bool goes_on = await_end_of_calls(t, &visit);
    const json_t *facts = json_at(end_stage(t, &visit, "working"), "facts");
    if (goes_on && kind_is_transformer(kind) && fact_of(facts, "returned", "transform")) {
        call_at_once(t, &visit);
        goes_on = !json_at(end_stage(t, &visit, "crowding"), "exit");
    }
    if (goes_on)
        shut_down(t, &visit);
    return dump(t, visit.account);
}

/* Not by `once`, under which the other puppets' calls would go unanswered. A worker's cases run one at a
 * time; the file tells whether the visit was to this stack, and by which row. That row comes again only if
 * its attempt did not count, or is to be repeated. */
static const char *latest_visit(Case *t)
{
    static char *account;
    const char *visitor = read_file(t, VISITED);
    if (!account || !visitor || !*visitor || g_str_equal(visitor, clause_of(t))) {
        g_clear_pointer(&account, g_free);
        account = g_strdup(pay_visit(t));
        write_file(t, VISITED, clause_of(t));
    }
    return account;
}

const json_t *visit_account(Case *t)
{
    json_t *account = parse(t, latest_visit(t));
    given_value(t, "its service was watched while it started", account, J({"loaded": "@boolean"}));
    /* Where subjects/exceptions.h looks for what was tried while it loaded. */
    json_object_set(account, "facts", json_at(account, "loading.facts"));
    return account;
}

const json_t *loaded_plugin(Case *t)
{
    const json_t *account = visit_account(t);
    if (!json_is_true(json_at(account, "loaded")))
        absent(t, "the plugin does not load; PLUGIN/1/loads says why");
    return account;
}
