#include "support/requests.h"

static const ServiceRequest requests[SERVICE_CASE_COUNT] = {
    {AUDIO, "audio", "ovos.utterance.speak.b64", J({"utterance": "$nonce", "lang": "en-US"}),
     "ovos.audio.speech|speak:b64_audio.response"},
    {LISTENER, "listener", "ovos.languages.stt", "{}", "ovos.languages.stt.response"},
    {GUI, "gui", "gui.status.request", "{}", "gui.status.request.response"},
    {MEDIA, "media", "ovos.common_play.status", "{}", "ovos.common_play.status.response"},
    {PHAL, "phal", "ovos.tools.list", "{}", "ovos.tools.list.response"},
};

const ServiceRequest *service_request(Case *t)
{
    const CaseInfo *row = case_row(t);
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++)
        if (requests[i].service == row->needs)
            return &requests[i];
    return NULL;
}

const Frame *service_answer(Case *t, const char *context)
{
    const ServiceRequest *request = service_request(t);
    return await_frame(t, emit(t, request->topic, request->data, context), request->answer);
}
