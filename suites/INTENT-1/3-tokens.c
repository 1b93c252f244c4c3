#include "INTENT-1/vectors.h"

SUITE("INTENT-1/3.2/alternatives", CASES(loaders), .smoke = true)
{
    const Vector vectors[] = {
        {"(wake|stir up|rouse) the cat", J(["wake the cat", "stir up the cat", "rouse the cat"])},
        {"(kindly|) feed (it|)", J(["kindly feed it", "kindly feed", "feed it", "feed"])},
        {"(tues|fri)day", J(["tuesday", "friday"])},
        {"feed (|my) (old||fat) cat",
         J(["feed old cat", "feed cat", "feed fat cat", "feed my old cat", "feed my cat", "feed my fat cat"])},
        {0},
    };
    expect_vectors(t, vectors, NULL);
    expect_in_other_roles(t, "(wake|stir up) (tues|fri)day",
                          J(["wake tuesday", "wake friday", "stir up tuesday", "stir up friday"]));
}

SUITE("INTENT-1/3.3/optional-segments", CASES(loaders))
{
    const Vector vectors[] = {
        {"feed [the old] cat", J(["feed the old cat", "feed cat"])},
        {"[now] feed cat[s]", J(["now feed cats", "now feed cat", "feed cats", "feed cat"])},
        {"feed [my|a] cat", J(["feed my cat", "feed a cat", "feed cat"])},
        {0},
    };
    expect_vectors(t, vectors, NULL);
    expect_in_other_roles(
        t, "feed [my|a] cat[s]",
        J(["feed my cats", "feed my cat", "feed a cats", "feed a cat", "feed cats", "feed cat"]));
}

SUITE("INTENT-1/3.4/double-braces", CASES(loaders))
{
    Locale *locale =
        locale_of(t, J({"buy.intent": "buy {{thing}} now", "bought.dialog": "Bought {{thing}}."}));
    /* A skill may leave the folding to the engine. */
    expect_value(t, "in an intent it is a slot", loaded(t, locale, "buy.intent"),
                 loader_is_library(t) ? J(["buy {thing} now"])
                                      : J([{"@either": ["buy {thing} now", "buy {{thing}} now"]}]));
    expect_value(t, "in a dialog it is a slot, and no escape",
                 rendered(t, locale, "bought", J({"thing": "figs"})), J("Bought figs."));
}

SUITE("INTENT-1/3.4/slot-names", CASES(loaders))
{
    const Vector vectors[] = {
        {"buy {item_2} now", J(["buy {item_2} now"])},
        {"buy {Item} now", NULL},
        {"buy {2nd} now", NULL},
        {"buy {my item} now", NULL},
        {"buy {{ item }} now", NULL},
        {"buy {my-item} now", NULL},
        {"buy {} now", NULL},
        {"buy {café} now", NULL},
        {"buy {number:Item} now", NULL},
        {"buy {number:} now", NULL},
        {"buy {{Item}} now", NULL},
        {"buy {{2nd}} now", NULL},
        {"buy {_item} now", J(["buy {_item} now"])},
        {0},
    };
    expect_vectors(t, vectors, NULL);
}

SUITE("INTENT-1/3.5/nesting", CASES(loaders))
{
    const Vector vectors[] = {
        {"dim [(all|every) ]lamp[s]",
         J(["dim all lamps", "dim all lamp", "dim every lamps", "dim every lamp", "dim lamps", "dim lamp"])},
        {"go (up|down [a (bit|[long] way)])",
         J(["go up", "go down", "go down a bit", "go down a long way", "go down a way"])},
        {"go [far [far [away]]]", J(["go", "go far", "go far far", "go far far away"])},
        {0},
    };
    expect_vectors(t, vectors, NULL);
    expect_in_other_roles(t, "go (up|down [a (bit|way)])",
                          J(["go up", "go down", "go down a bit", "go down a way"]));
}

SUITE("INTENT-1/3.7/vocabulary-references", CASES(loaders))
{
    const Vector vectors[] = {
        {"say <part>", J(["say morning", "say night"])},
        {"call [<part>] {name}", J(["call morning {name}", "call night {name}", "call {name}"])},
        {0},
    };
    expect_vectors(t, vectors, J({"part.voc": "(morning|night)"}));
    const Vector nested[] = {{"<hail> cat", J(["hi cat", "good morning cat", "good night cat"])}, {0}};
    expect_vectors(t, nested, J({"hail.voc": "hi\ngood <part>", "part.voc": "(morning|night)"}));
}

SUITE("INTENT-1/3.7/reference-names", CASES(loaders))
{
    const Vector vectors[] = {
        {"say <part_2>", J(["say noon"])}, {"say <2nd>", NULL}, {"say <Part>", NULL}, {0}};
    expect_vectors(t, vectors, J({"part_2.voc": "noon", "2nd.voc": "noon", "Part.voc": "noon"}));
}

SUITE("INTENT-1/3.7/references-hold-no-slots", CASES(loaders))
{
    const Vector vectors[] = {{"say {<plain>} now", NULL}, {"say <slotted> now", NULL}, {0}};
    expect_vectors(t, vectors, J({"plain.voc": "noon", "slotted.voc": "to {name}"}));
}

SUITE("INTENT-1/4.1/exact-sample-set", CASES(loaders))
{
    const Vector vectors[] = {
        {"(open|shut) [my] (door|gate)",
         J(["open my door", "open my gate", "open door", "open gate", "shut my door",
            "shut my gate", "shut door", "shut gate"])},
        {"open   ( the | a )  door", J(["open the door", "open a door"])},
        {"open (it|it) [up] [up]", J(["open it", "open it up", "open it up up"])},
        {"(get|fetch) {thing} [from {place}]",
         J(["get {thing}", "fetch {thing}", "get {thing} from {place}", "fetch {thing} from {place}"])},
        {0},
    };
    expect_vectors(t, vectors, NULL);
}

SUITE("INTENT-1/4.1/type-prefix-stripped", CASES(loaders))
{
    const Vector vectors[] = {
        {"wait {duration:span} [at {date:when}]", J(["wait {span}", "wait {span} at {when}"])},
        {"say {number:n} in {language:tongue} on {color:shade}", J(["say {n} in {tongue} on {shade}"])},
        /* The two spellings are one slot, and a skill may leave the folding to the engine. */
        {"wake me {{date:when}}", J([{"@either": ["wake me {when}", "wake me {{when}}"]}])},
        {0},
    };
    expect_vectors(t, vectors, NULL);
}

SUITE("INTENT-1/4.2/groups-multiply", CASES(loaders))
{
    const Vector vectors[] = {
        {"(wash|dry) [that] (cup|pot)",
         J(["wash that cup", "wash that pot", "wash cup", "wash pot", "dry that cup",
            "dry that pot", "dry cup", "dry pot"])},
        {0},
    };
    expect_vectors(t, vectors, NULL);
}
