// What a load run is asked to do. Nothing changes it once the players' threads have started.
#ifndef TBX_LOAD_PLAN_H
#define TBX_LOAD_PLAN_H

#include "base/memory.h"
#include "load/script.h"
#include "load/thresholds.h"
#include "load/websocket.h"

typedef struct {
    tbx_client_options client;
    int64_t players, spectators, threads, seed;
    double seconds, ramp_seconds;
    double churn_percent, reconnect_percent; // of the players, each minute
    tbx_load_script script;                  // has no roles if the players play at random
    tbx_websocket_address websocket;
    double websocket_percent;
    tbx_texts secrets; // the first signs the tokens
    const char *audience;
    uint32_t run_id; // part of each token's player id, so that two testers never clash
    const char *metrics_url;
    double thresholds[TBX_THRESHOLD_COUNT]; // negative for none
    bool find_capacity;
    int64_t max_players;
} tbx_plan;

#endif
