#include "support/poll.h"

/* No list says what "stop" is in each language, so a second instance of the plugin is tried with every stop
 * word that its package has. */
SUITE("STOP-1/9/vocabulary-per-language", .needs = CORE)
{
    let(t, "plugin", STOP_PLUGIN);
    say(t, "$word", J({"pipeline": ["first"]}));
    Call *inside_core = given_call(t, "first.match");
    const json_t *words = run_python(t, inside_core, PY(
        import inspect, pathlib;
        from ovos_plugin_manager.pipeline import OVOSPipelineFactory;
        from ovos_utils.fakebus import FakeBus;
        stop = OVOSPipelineFactory.load_plugin($plugin, bus=FakeBus());
        files = pathlib.Path(inspect.getfile(type(stop))).parent.rglob("stop.voc");
        words = sorted({line for file in files for line in file.read_text("utf-8").splitlines()});
        len(words)));
    given_value(t, "the plugin's package has stop words", words, J({"@between": [1, 1e9]}));
    const json_t *lacking = run_python(t, inside_core, PY(
        from ovos_config import Configuration;
        offered = [Configuration()["lang"], *Configuration().get("secondary_langs", [])];
        [tag for tag in offered if not any(stop.match_high([word], tag, message) for word in words)]));
    dismiss(t, inside_core);
    expect_text(t, "no configured language lacks them", dump(t, lacking), "[]");
}
