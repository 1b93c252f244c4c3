#include "MSG-1/components.h"

#include "support/microphone.h"
#include "support/poll.h"
#include "support/satellites.h"
#include "support/skill.h"

#include <string.h>

static void run_rounds(Case *t)
{
    Turn *turn;
    fail_handler(t, dispatch_to(t, &turn, "$skill:go", NULL), "ValueError: é");
    await_frame(t, turn, END_MARKER);
    const char *session = fill(t, J({
        "pipeline": ["ovos-converse-pipeline-plugin", "ovos-fallback-pipeline-plugin-low", "first"],
        "converse_handlers": [{"skill_id": "$skill", "activated_at": $1}]}), (long)unix_time());
    given_unmatched(t, say(t, "$word é", session));
    turn = say_to(t, &stop_poll, recent_skills(t, "$skill"));
    finish_poll(t, turn);
    finish_poll(t, say_to(t, &stop_poll, NULL)); /* with nobody active, the stop is global */
    let_stack_finish(t); /* what core sends on hearing its own match may trail the end marker */
}

static void run_skill(Case *t)
{
    skill_intent(t, "$skill", "go");
    Turn *turn;
    dispatch_to(t, &turn, "$skill:go", NULL);
    Call *handler = given_call(t, "$skill.go");
    run_python(t, handler, PY(kept[$skill].speak("é $word3")));
    answer_by_raising(t, handler, "$id");
    await_frame(t, turn, END_MARKER);
    destroy_skill(t, "$skill");
}

static void speak_and_listen(Case *t)
{
    use_audio_output(t);
    speak_aloud(t, "$word", J({"expect_response": true, "listen": true}), NULL);
    finish_playing(t, given_clip_playing(t, "$word"));
}

static void capture(Case *t)
{
    use_listener(t);
    capture_command(t, "$word");
    let_listener_finish(t);
}

static void clear_page(Case *t, G_GNUC_UNUSED void *data)
{
    emit(t, "gui.clear.namespace", J({"__from": "$skill"}), NULL);
}

static void show_page(Case *t)
{
    defer(t, clear_page, NULL);
    Scope *all = watch(t);
    emit(t, "gui.page.show",
         J({"__from": "$skill", "page_names": ["SYSTEM_text"], "index": 0, "__idle": true}), NULL);
    await_frame(t, all, "gui.namespace.displayed");
}

#define CORE_ROW "core", "ovos.intent.list", "ovos.intent.list.response"
#define SKILL_PONGS "ovos.stop.pong|skill.stop.pong"
#define SKILL_ROW "skills", "$skill.stop.ping", SKILL_PONGS
#define AUDIO_ROW "audio", "ovos.languages.tts", "ovos.languages.tts.response"
#define LISTENER_ROW "listener", "ovos.languages.stt", "ovos.languages.stt.response"
#define GUI_ROW "gui", "gui.status.request", "gui.status.request.response"
#define MEDIA_ROW "media", "ovos.common_play.status", "ovos.common_play.status.response"
#define PHAL_ROW "phal", "ovos.tools.list", "ovos.tools.list.response"

#define IDLE_ROWS                                                                                            \
    {CASE("core", .needs = CORE), CORE_ROW, NULL}, {CASE("skill", .needs = CORE | SKILLS), SKILL_ROW, NULL}, \
        {CASE("audio", .needs = AUDIO), AUDIO_ROW, NULL},                                                    \
        {CASE("listener", .needs = LISTENER), LISTENER_ROW, NULL},                                           \
        {CASE("gui", .needs = GUI), GUI_ROW, NULL}, {CASE("media", .needs = MEDIA), MEDIA_ROW, NULL},        \
    {                                                                                                        \
        CASE("phal", .needs = PHAL, .packages = "ovos-phal-plugin-tools"), PHAL_ROW, NULL                    \
    }

const Component components[] = {IDLE_ROWS};

const Component components_and_relays[] = {
    IDLE_ROWS,
    {CASE("bus", .needs = CORE), CORE_ROW, NULL},
    {CASE("bridge", .profile = &bridged), CORE_ROW, NULL},
};

const Component working_components[] = {
    {CASE("core", .needs = CORE), CORE_ROW, run_rounds},
    {CASE("skill", .needs = CORE | SKILLS), SKILL_ROW, run_skill},
    {CASE("audio", .needs = AUDIO, .alone = true), AUDIO_ROW, speak_and_listen},
    {CASE("listener", .needs = LISTENER, .alone = true), LISTENER_ROW, capture},
    {CASE("gui", .needs = GUI, .alone = true), GUI_ROW, show_page},
    {CASE("media", .needs = MEDIA), MEDIA_ROW, NULL},
    {CASE("phal", .needs = PHAL, .packages = "ovos-phal-plugin-tools"), PHAL_ROW, NULL},
};

/* Some bus clients send an unmarked legacy copy beside a frame, which is no second answer. */
static const char *find_pong_topics(Case *t)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    Scope *asked = emit(t, "$skill.stop.ping", NULL, NULL);
    await_frame(t, asked, SKILL_PONGS);
    let_stack_react(t); /* the copy follows */
    return first_frame(t, asked, "ovos.stop.pong")->missing ||
                   first_frame(t, asked, "skill.stop.pong")->missing
               ? SKILL_PONGS
               : "ovos.stop.pong";
}

static const char *pong_topics(Case *t)
{
    return once(t, "on which topics a skill's pong counts", find_pong_topics);
}

const Component *component(Case *t)
{
    const Component *row = case_row(t);
    if (row->info.needs & SKILLS && first_time(t, "the component's skill")) {
        pong_topics(t); /* before the case has sent anything */
        skill_file(t, "$skill", "locale/en-US/go.intent", "$word2 é");
        make_skill(t, "$skill", PLAIN_SKILL, NULL);
    }
    return row;
}

Scope *send_request(Case *t, const char *context)
{
    return emit(t, component(t)->request, NULL, context);
}

const char *its_answer(Case *t)
{
    const Component *row = component(t);
    return text(t, "%s from %s", row->info.needs & SKILLS ? pong_topics(t) : row->answer, row->service);
}

void given_it_answers(Case *t)
{
    given(t, "a plain request is answered", send_request(t, NULL), its_answer(t));
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *sorted_keys(Case *t, const json_t *object)
{
    const char **keys = allocate(t, sizeof *keys * (json_object_size(object) + 1)), *key, *joined = NULL;
    size_t count = 0;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        keys[count++] = key;
    qsort(keys, count, sizeof *keys, compare_texts);
    for (size_t i = 0; i < count; i++)
        joined = joined ? text(t, "%s, %s", joined, keys[i]) : keys[i];
    return joined;
}

void expect_no_frame_has(Case *t, const char *label, const char *(*fault)(Case *t, const Frame *frame))
{
    const Scope *scopes[] = {during_boot(t), watch(t)};
    given_it_answers(t);
    if (component(t)->work)
        component(t)->work(t);
    let_stack_react(t); /* for what trails the last event that was awaited */

    json_t *faults = parse(t, "{}");
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        EACH_FRAME (frame, all_frames(t, scopes[i], text(t, "* from %s", component(t)->service))) {
            const char *found = fault(t, frame);
            if (found)
                json_object_set_new(faults, found, json_true());
        }
    }
    expect_text(t, label, sorted_keys(t, faults), NULL);
}
