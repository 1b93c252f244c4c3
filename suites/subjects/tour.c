#include "subjects/tour.h"

#include "subjects/intents.h"
#include "support/dialect.h"

typedef struct {
    const json_t *account;
    json_t *intents, *turns;
    json_t *slow; /* {intent: true} for each whose handler did not end */
} Tour;

static json_t *play(Case *t, Tour *tour, Request request)
{
    request.stages = request.stages ?: json_at(subject_of(t), "stages");
    json_t *turn = play_turn(t, tour->account, request);
    json_array_append(tour->turns, turn);
    return turn;
}

static bool spoke_elsewhere(const json_t *turn)
{
    EACH_ITEM (speech, json_at(turn, "speech"))
        if (!field_is(speech, "session", field(turn, "session_id")))
            return true;
    return false;
}

/* A timer may speak during any turn, so speech in another session counts only if it comes twice. */
static void play_again(Case *t, Tour *tour, const json_t *turn, Request request)
{
    json_int_t place = (json_int_t)json_array_size(tour->turns) - 1;
    if (spoke_elsewhere(turn))
        json_object_set_new(play(t, tour, request), "again", json_integer(place));
    request.stops = true;
    if (field_int(turn, "taken") && first_time(t, text(t, "stopping %s", field(turn, "intent"))))
        json_object_set_new(play(t, tour, request), "again", json_integer(place));
}

static void try_gated(Case *t, Tour *tour, const json_t *turn);

static void try_sentence(Case *t, Tour *tour, json_t *intent, Request request)
{
    json_t *turn = play(t, tour, request);
    const char *reached = intent_in(t, subject_of(t), json_text_at(turn, "intent"));
    json_object_set(turn, "wanted", json_at(intent, "name"));
    if (!field_is(intent, "name", reached)) {
        json_object_set_new(intent, "went", json_text(reached ?: json_text_at(intent, "went")));
        return;
    }
    json_object_set_new(intent, "reached", json_true());
    if (json_at(turn, "stuck"))
        json_object_set_new(tour->slow, reached, json_true());
    else
        play_again(t, tour, turn, request);
    try_gated(t, tour, turn);
}

/* A turn may have set the context that another intent waits for, or have enabled it. */
static void try_gated(Case *t, Tour *tour, const json_t *turn)
{
    const json_t *session = json_at(turn, "session");
    EACH_ITEM (intent, tour->intents) {
        const char *said = json_text_at(intent, "sentences.0"), *lang = field(intent, "lang");
        if (!json_at(intent, "needs") || json_at(intent, "reached") || !said || !field_is(turn, "lang", lang))
            continue;
        const json_t *winner = winner_for(t, said, lang, json_at(subject_of(t), "stages"), session);
        if (!field_is(intent, "name", intent_in(t, subject_of(t), json_text_at(winner, "intent_name"))))
            continue;
        json_object_set(intent, "opened_in", (json_t *)session);
        try_sentence(t, tour, intent, (Request){said, lang, .session = session});
    }
}

static void try_intent(Case *t, Tour *tour, json_t *intent)
{
    const char *lang = field(intent, "lang"), *name = field(intent, "name");
    for (const char *const *list = NAMES("sentences", "spares"); *list && !json_at(intent, "reached");
         list++) {
        EACH_ITEM (sentence, json_at(intent, *list)) {
            bool spare = g_str_equal(*list, "spares"), slow = json_object_get(tour->slow, name);
            if ((spare || slow) && json_at(intent, "reached"))
                break;
            const json_t *winner = spare || slow ? winner_for(t, field(sentence, ""), lang,
                                                              json_at(subject_of(t), "stages"), NULL)
                                                 : NULL;
            bool fits =
                field_is(intent, "name", intent_in(t, subject_of(t), json_text_at(winner, "intent_name")));
            if (slow && fits) /* one handler that never ends is enough */
                json_object_set_new(intent, "reached", json_true());
            else if (!slow && (!spare || fits))
                try_sentence(t, tour, intent, (Request){field(sentence, ""), .lang = lang});
        }
    }
}

/* An example may be a follow-up, which has a meaning only in a context. */
static void try_example(Case *t, Tour *tour, const json_t *example)
{
    const char *said = field(example, "said"), *lang = field(example, "lang");
    json_t *turn = play(t, tour, (Request){said, .lang = lang});
    json_object_set(turn, "example", json_at(example, "file"));
    EACH_ITEM (intent, json_text_at(turn, "intent") ? NULL : tour->intents) {
        const json_t *session = json_at(intent, "opened_in");
        if (!json_at(intent, "needs") || !field_is(intent, "lang", lang))
            continue;
        if (session && winner_for(t, said, lang, json_at(subject_of(t), "stages"), session))
            json_object_del(turn, "example");
        else if (!session && !json_text_at(intent, "wordless"))
            json_object_set(turn, "may_be_for", json_at(intent, "name"));
    }
}

/* Markers that come late are counted too. */
static const char *finish(Case *t, Tour *tour, const Scope *all)
{
    let_stack_finish(t);
    json_t *markers = parse(t, "{}");
    EACH_FRAME (marker, all_frames(t, all, END_MARKER))
        json_array_append_new(list_at(markers, field(marker->context, TAG_KEY)), json_text(marker->sender));
    EACH_ITEM (turn, tour->turns) {
        json_object_set(turn, "markers", list_at(markers, field(turn, "tag")));
        json_object_del(turn, "session");
    }
    return fill(t, J({"intents": $1, "turns": $2}), tour->intents, tour->turns);
}

static const char *play_tour(Case *t)
{
    const json_t *account = subject_loading(t);
    Tour tour = {account, intents_of(t, account, subject_of(t)), parse(t, "[]"), .slow = parse(t, "{}")};
    given_trained(t, json_at(subject_of(t), "stages"));
    const Scope *all = watch_stack(t);
    back_to_back(t, true); /* each turn is seen to its end */
    EACH_ITEM (intent, tour.intents)
        if (!json_at(intent, "needs"))
            try_intent(t, &tour, intent);
    EACH_ITEM (example, examples_of(t, account, subject_of(t)))
        try_example(t, &tour, example);
    return finish(t, &tour, all);
}

const json_t *tour_of_subject(Case *t)
{
    loaded_subject(t);
    require_sandbox(t);
    entry_topic(t);
    return parse(t, once(t, "what the subject does when spoken to", play_tour));
}

static const char *play_golden(Case *t)
{
    Tour tour = {subject_loading(t), .turns = parse(t, "[]")};
    const json_t *stages = json_at(subject_of(t), "golden_stages");
    given_trained(t, stages);
    const Scope *all = watch_stack(t);
    back_to_back(t, true); /* each turn is seen to its end */
    EACH_ITEM (row, json_at(subject_of(t), "golden"))
        json_object_set(
            play(t, &tour, (Request){field(row, "utterance"), field(row, "lang"), .stages = stages}), "row",
            row);
    return finish(t, &tour, all);
}

const json_t *golden_turns(Case *t)
{
    loaded_subject(t);
    require_sandbox(t);
    entry_topic(t);
    return field_size(subject_of(t), "golden")
               ? json_at(parse(t, once(t, "what its golden rows do", play_golden)), "turns")
               : NULL;
}

const json_t *handled_turns(Case *t)
{
    json_t *all = copy(t, json_at(tour_of_subject(t), "turns")), *handled = parse(t, "[]");
    json_array_extend(all, (json_t *)golden_turns(t));
    EACH_ITEM (turn, all) {
        const char *part = intent_in(t, subject_of(t), json_text_at(turn, "intent"))
                               ?: json_at(turn, "fatal") ? json_text_at(turn, "wanted")
                                                         : NULL;
        json_object_set_new(turn, "part", json_text(part));
        if (json_at(turn, "again"))
            json_object_set(turn, "earlier", json_array_get(all, (size_t)field_int(turn, "again")));
        if (part)
            json_array_append(handled, turn);
    }
    if (!json_array_size(handled))
        absent(t, "no handler of an intent ran");
    return handled;
}
