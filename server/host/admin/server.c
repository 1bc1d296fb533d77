// The admin API's operations on the server as a whole.
#include "host/admin/call.h"

enum { ACCEPTED = 202 };

static json_t *describe_workers(const tbx_hub *hub) {
    json_t *workers = json_array();
    for (size_t index = 0; index < hub->options.workers; index++) {
        const tbx_metrics *metrics = &hub->metrics[index];
        json_array_append_new(workers, json_pack("{si sf sI sI}", "port", (int)hub->public_ports[index],
                                                 "load", (double)metrics->load_ppm / 1e6, "matches",
                                                 (json_int_t)metrics->matches, "players",
                                                 (json_int_t)metrics->players));
    }
    return workers;
}

json_t *tbx_api_status(tbx_call *call) {
    const tbx_admin *admin = call->admin;
    tbx_hub *hub = admin->hub;
    tbx_metrics total;
    tbx_metrics_sum(&total, hub->metrics, hub->options.workers);
    tbx_game_version *version = tbx_hub_game_version(hub);
    // clang-format off
    json_t *status = json_pack("{ss ss si so sb sb sb ss? sb sb sI sI sI sI sI sI so}",
        "version", admin->version,
        "game", version->game.name,
        "tick_rate", hub->tick_rate,
        "started_at", tbx_json_date(admin->started_at_ms),
        "ticking", tbx_hub_is_ticking(hub),
        "draining", admin->hub->draining,
        "restarting", admin->is_restarting,
        "restart_refused", admin->restart_refusal.text[0] ? admin->restart_refusal.text : NULL,
        "needs_tokens", tbx_hub_needs_tokens(hub),
        "keeps_data", admin->store != NULL,
        "players", (json_int_t)total.players,
        "spectators", (json_int_t)total.spectators,
        "bots", (json_int_t)total.bots,
        "matches", (json_int_t)total.matches,
        "max_clients", (json_int_t)hub->options.limits.clients,
        "max_matches", (json_int_t)hub->options.limits.matches,
        "workers", describe_workers(hub));
    // clang-format on
    tbx_game_version_release(version);
    return status;
}

json_t *tbx_api_drain(tbx_call *call) {
    call->admin->drain(call->admin->host, "at the admin API's request");
    call->status = ACCEPTED;
    return tbx_api_status(call);
}

json_t *tbx_api_restart(tbx_call *call) {
    const char *refusal = call->admin->restart(call->admin->host);
    if (refusal) return tbx_call_fail(call, MHD_HTTP_CONFLICT, "cannot_restart", "%s", refusal);
    call->status = ACCEPTED;
    return tbx_api_status(call);
}
