// The state that a server's workers share: the game, the join secrets and the directory of matches. It is
// locked when clients join or leave, and not during an ordinary tick. Any thread may call these.
#ifndef TBX_HUB_HUB_H
#define TBX_HUB_HUB_H

#include "game/game.h"
#include "hub/directory.h"
#include "hub/limits.h"
#include "hub/metrics.h"
#include "hub/result.h"
#include "hub/sources.h"
#include "secure/keys.h"
#include "secure/token/token.h"

// Each topic has its own rate limit, so that a flood of one hides no other.
typedef enum {
    TBX_LOG_SERVER,
    TBX_LOG_MATCH,
    TBX_LOG_PRINT,
    TBX_LOG_REFUSAL,
    TBX_LOG_WARNING,
    TBX_LOG_ERROR,
    TBX_LOG_TOPIC_COUNT
} tbx_log_topic;

// The server's access to clocks, randomness, the log and storage. Any worker calls these, and none may block.
typedef struct {
    void (*random)(void *context, void *bytes, size_t size); // unguessable
    int64_t (*steady_ns)(void *context);
    int64_t (*date_ms)(void *context);                                                    // since 1970
    void (*log)(void *context, tbx_log_topic topic, const char *match, const char *text); // `match` or NULL
    // The store's functions of the same names, or NULL to keep nothing.
    bool (*store)(void *context, tbx_result *result);
    void (*load)(void *context, tbx_lease *lease);
    void (*save)(void *context, const tbx_saved_write *write);
    void *context;
} tbx_platform;

// Logs an entry that belongs to no match.
TBX_PRINTF(3)
void tbx_platform_log(const tbx_platform *platform, tbx_log_topic topic, const char *format, ...);

typedef struct {
    size_t workers;
    int64_t bots;       // in each match, while no person needs the seat
    int64_t first_tick; // of each match
    bool requires_encryption;
    const char *audience; // that tokens must name, or NULL
    tbx_key_pair key;     // clients may pin its public half
    tbx_limits limits;
    tbx_platform platform;
} tbx_hub_options;

// One loaded version of the game. It is freed when neither the hub nor any match uses it.
typedef struct {
    tbx_game game;
    atomic_size_t users;
} tbx_game_version;

struct tbx_hub {
    tbx_hub_options options;
    int tick_rate;
    tbx_sources *sources;
    struct tbx_recorder *recorder;            // of replays, or NULL; set before any match opens
    struct tbx_keeper *keeper;                // of checkpoints; likewise
    tbx_metrics *metrics;                     // a set for each worker, then one for the main thread
    atomic_int public_ports[TBX_MAX_WORKERS]; // where clients reach each worker
    atomic_bool draining;
    atomic_bool warned_of_saving, warned_of_milliseconds;
    _Atomic(tbx_game_version *) version; // only for comparing; use tbx_hub_game_version to read it

    pthread_mutex_t lock; // guards the members below, and changes to `version`
    tbx_texts secrets;
    tbx_directory directory;
};

// The hub takes ownership of the game's contents, here and on a successful reload.
tbx_hub *tbx_hub_new(tbx_game *game, const tbx_hub_options *options);
void tbx_hub_free(tbx_hub *hub);

// New matches get this version at once, and running ones at their next round.
bool tbx_hub_reload(tbx_hub *hub, tbx_game *game, tbx_error *error);

tbx_game_version *tbx_hub_game_version(tbx_hub *hub); // the newest; release it
void tbx_game_version_release(tbx_game_version *version);

// Takes ownership of the secrets. If there are any, clients need a token to join.
void tbx_hub_set_secrets(tbx_hub *hub, tbx_texts *secrets);
bool tbx_hub_needs_tokens(tbx_hub *hub);
tbx_token_status tbx_hub_read_token(tbx_hub *hub, tbx_span token, tbx_claims *claims, const char **reason);
char *tbx_hub_mint_token(tbx_hub *hub, const tbx_claims *claims); // NULL where none is needed

// The HMAC-SHA256 of two texts joined, in hexadecimal, with the first secret. There must be one.
enum { TBX_SIGNATURE_SIZE = 65 };
void tbx_hub_sign(tbx_hub *hub, const char *head, const char *body, char signature[TBX_SIGNATURE_SIZE]);

static inline void tbx_hub_random(const tbx_hub *hub, void *bytes, size_t size) {
    hub->options.platform.random(hub->options.platform.context, bytes, size);
}

static inline int64_t tbx_hub_steady_ns(const tbx_hub *hub) {
    return hub->options.platform.steady_ns(hub->options.platform.context);
}

static inline int64_t tbx_hub_steady_ms(const tbx_hub *hub) {
    return tbx_hub_steady_ns(hub) / 1000000;
}

// Whether the worker has ticked in the last two seconds, or has yet to start.
static inline bool tbx_hub_worker_is_ticking(const tbx_hub *hub, size_t worker) {
    int64_t ticked_at_ns = tbx_metric_read(&hub->metrics[worker].ticked_at_ns);
    return ticked_at_ns == 0 || tbx_hub_steady_ns(hub) - ticked_at_ns < INT64_C(2000000000);
}

// Whether every worker is ticking.
static inline bool tbx_hub_is_ticking(const tbx_hub *hub) {
    for (size_t worker = 0; worker < hub->options.workers; worker++)
        if (!tbx_hub_worker_is_ticking(hub, worker)) return false;
    return true;
}

static inline int64_t tbx_hub_date_ms(const tbx_hub *hub) {
    return hub->options.platform.date_ms(hub->options.platform.context);
}

static inline tbx_metrics *tbx_hub_main_metrics(const tbx_hub *hub) {
    return &hub->metrics[hub->options.workers];
}

#endif
