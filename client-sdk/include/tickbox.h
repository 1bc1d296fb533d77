// The Tickbox client. Connect; then each frame set the input, update, and draw what it gives you.
//
// No call blocks. A client has no threads that call back and shares nothing with another, so use each from
// one thread at a time. What a function returns belongs to the client, and lasts until its next update.
// The options, and structs that come by pointer, may grow at the end: so those come one at a time.
//
// Units are pixels and seconds. x, y is the top-left corner, and y points down.
#ifndef TICKBOX_H
#define TICKBOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define TBX_API __attribute__((visibility("default")))
#else
#define TBX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tbx_client tbx_client;

// ---- A game's own data

// One msgpack value, most often a map. Empty for none.
typedef struct {
    const uint8_t *bytes;
    size_t size;
} tbx_data;

// The value at a key of a map or, for a NULL key, the data itself. A boolean reads as 0 or 1.
TBX_API double tbx_data_number(tbx_data data, const char *key, double fallback);
// Returns `buffer`, or NULL if there is no such text. Too long a text is cut short.
TBX_API const char *tbx_data_text(tbx_data data, const char *key, char *buffer, size_t capacity);

typedef struct {
    const char *key;
    const char *text; // NULL for a number
    double number;
} tbx_field;

// Makes a map in `buffer`. If it does not fit, the result is one that no function accepts.
TBX_API tbx_data tbx_data_pack(void *buffer, size_t capacity, const tbx_field *fields, size_t count);

// Data of any shape is a run of items. A list's values follow it, as do a map's keys and values in turn.
typedef enum {
    TBX_ITEM_NIL,
    TBX_ITEM_BOOL,
    TBX_ITEM_NUMBER,
    TBX_ITEM_TEXT,
    TBX_ITEM_BYTES,
    TBX_ITEM_LIST,
    TBX_ITEM_MAP,
} tbx_item_kind;

typedef struct {
    tbx_item_kind type;
    double number;     // a boolean is 0 or 1
    const char *bytes; // of text too, which has no terminator
    size_t size;       // in bytes, a list's values, or a map's pairs
} tbx_item;

// Takes the first item off `rest`. Gives false at the end, or where the data is malformed.
TBX_API bool tbx_data_next(tbx_data *rest, tbx_item *item);
// As tbx_data_pack, from items.
TBX_API tbx_data tbx_data_build(void *buffer, size_t capacity, const tbx_item *items, size_t count);

// ---- Connecting

// Zero is the default for each. Nothing here need outlive the call.
typedef struct {
    const char *address; // "host" or "host:port"; 127.0.0.1:7777
    const char *name;    // up to 32 bytes of UTF-8
    const char *match;   // a match's code; by default, any with a free seat
    bool create;         // open a private match, which others join by its code
    bool spectate;
    bool list;        // join nothing: fetch the open matches, then close with the reason "listed"
    tbx_data options; // for the game's `join` rule; up to 256 bytes
    double timeout;   // to wait for a server that does not answer; 5

    // A bad network, to try a game on.
    double latency_ms;   // added to the round trip
    double jitter_ms;    // by which that varies, either way
    double loss_percent; // in each direction, in short bursts

    const char *token;      // from your backend, for a server that has a secret; up to 768 bytes
    const char *server_key; // the server's public key, as it prints it: no other server is spoken to
    bool plaintext;         // do not encrypt; not with a token or a key

    const char *resume; // a resume key: take that seat again, in place of joining
} tbx_client_options;

TBX_API tbx_client *tbx_client_connect_sized(const tbx_client_options *options, size_t size);

// Never NULL: a failure shows in the status.
static inline tbx_client *tbx_client_connect(const tbx_client_options *options) {
    return tbx_client_connect_sized(options, sizeof *options);
}

// Changes the bad network of the options, at any time.
TBX_API void tbx_client_impair(tbx_client *client, double latency_ms, double jitter_ms, double loss_percent);

// Starts to leave. Keep updating until it is closed, to be sure that the server has heard.
TBX_API void tbx_client_leave(tbx_client *client);
// Closes without leaving, with the reason "suspended". The seat waits for as long as after a dropped
// connection.
TBX_API void tbx_client_suspend(tbx_client *client);
// A text with which a new client can take this one's seat, as after a reload. Empty until it has a seat. Keep
// it secret.
TBX_API const char *tbx_client_resume_key(const tbx_client *client);
// Also tells the server, if it can at once. NULL is fine.
TBX_API void tbx_client_free(tbx_client *client);

typedef enum {
    TBX_CONNECTING,
    TBX_CONNECTED,
    TBX_RESUMING, // the connection dropped, and the client is getting its player back; the world stands still
    TBX_CLOSED,
} tbx_status;

TBX_API tbx_status tbx_client_status(const tbx_client *client);

// Why it closed, for a person and for a program ("full", "no_such_match", "wrong_version", "timed_out"...).
// Both are "" until then.
TBX_API const char *tbx_client_reason(const tbx_client *client);
TBX_API const char *tbx_client_reason_code(const tbx_client *client);

// What the server last announced, for a person and for a program: "draining" says that it will stop after
// this round. Both are "" until then.
TBX_API const char *tbx_client_notice(const tbx_client *client);
TBX_API const char *tbx_client_notice_code(const tbx_client *client);

// ---- Each frame

// Input holds until it is changed. Vectors are capped at length 1.
TBX_API void tbx_client_move(tbx_client *client, double x, double y);
TBX_API void tbx_client_aim(tbx_client *client, double x, double y);
// A press counts even if it is released before the next update. The buttons are "jump", "dash" and the
// game's own; for any other this gives false.
TBX_API bool tbx_client_button(tbx_client *client, const char *name, bool down);

// Receives, predicts and sends. Call it at any frame rate.
TBX_API tbx_status tbx_client_update(tbx_client *client);

// ---- Reading. Lists give NULL past their end.

typedef enum {
    TBX_STATE_LOBBY,
    TBX_STATE_COUNTDOWN,
    TBX_STATE_PLAYING,
    TBX_STATE_PAUSED,
    TBX_STATE_GAME_OVER,
} tbx_match_phase;

typedef enum {
    TBX_SCORE_PLAYER,
    TBX_SCORE_TEAM,
    TBX_SCORE_SHARED,
} tbx_scoring;

typedef struct {
    const char *code, *game, *level;
    double x, y, w, h;     // the world
    double view_w, view_h; // how much of it the server tells of, about the player; 0 for all
    int32_t tick_rate, snapshot_rate;
    int64_t tick; // of the newest snapshot
    tbx_match_phase state;
    int32_t round, players;
    double time;      // played in this round
    double time_left; // in this state; negative where no timer ends it
    uint32_t you;     // your entity's id; 0 for a spectator
    uint32_t leader;  // the player who may pause
    bool waits_for_ready;
    double score;        // shared by all
    uint32_t winner;     // in game over: the id of the player who won alone, or 0
    int32_t winner_team; // in game over: the team that won, from 1, or 0
    bool all_won;        // in game over: whether everyone won
    tbx_data shared;     // what the rules put in `match.shared`
    bool result_pending; // in game over: the server has yet to store the result, and names no winner until
                         // then
    tbx_data private_values; // what the rules put in your player's `private`
    const char *art;         // the digest of the art that the server has for this match, or ""
    double score_to_win;     // 0 for none
    double time_limit;       // of a round; 0 for none
    tbx_scoring scoring;     // whose score counts
    bool has_chat;           // send "chat" with a text, and get custom events of that name
} tbx_match_info;

typedef struct {
    uint32_t id;       // never reused in a match
    uint32_t tiled_id; // its object's in the level, or 0
    uint32_t owner;
    int32_t team; // from 1; 0 for none
    const char *kind, *name;
    double x, y, w, h; // where to draw it in this frame: predicted, or interpolated
    double vx, vy;
    double facing_x, facing_y; // a unit vector, where its kind has `facing`
    double server_x, server_y; // as of the newest snapshot
    double score;
    int32_t health, max_health;
    int32_t color;    // 0xRRGGBB, or -1 for none
    int32_t priority; // its kind's: drawing the lowest first, and players last, layers most games well
    bool round, visible, solid, one_way;
    bool is_pickup, is_harmful;
    bool is_player, is_bot, is_you;
    bool alive, grounded, invulnerable, ready, away;
    bool can_jump, can_dash; // whether those buttons do anything, rules aside
    tbx_data shared;         // what the rules put in its `shared`
    double angle;            // in radians, clockwise from +x; it turns smoothly, the short way round
    tbx_data state;          // a map of its kind's `state`; of another player's, only the booleans
    double dash_cooldown;    // the time until you can dash again; 0 for others
    uint32_t
        predicted_id; // of what your controller spawned: the id that it had before the server's came; or 0
    bool dashing;
    bool aims; // it faces where its player aims
} tbx_entity_info;

// A wall as a box. A polygon or a polyline is several of these, with its slopes as steps.
typedef struct {
    double x, y, w, h; // a line has no width, or no height
    bool one_way, visible;
} tbx_wall_info;

typedef struct {
    const double *xy; // x and y of each point in turn
    size_t count;     // of points
} tbx_points;

typedef enum {
    TBX_SHAPE_BOX,
    TBX_SHAPE_CIRCLE,
    TBX_SHAPE_POLYGON,
    TBX_SHAPE_POLYLINE,
} tbx_shape_kind;

// A wall in its true shape.
typedef struct {
    tbx_shape_kind type;
    double x, y, w, h; // the box around it
    bool one_way, visible;
    tbx_points points;    // a polyline's, or a polygon's, which may be concave and wind either way
    tbx_points triangles; // the triangles that fill a polygon, as three points each
} tbx_shape_info;

typedef struct {
    const char *name;
    double score;
} tbx_team_info;

typedef struct {
    uint32_t id;
    int32_t team; // from 1; 0 for none
    const char *name;
    double score;
    bool is_bot, is_you, ready, away;
    bool won; // in game over
} tbx_player_info;

// Later servers may send other types: pass over them.
typedef enum {
    TBX_EVENT_STATE,  // `value` is the state entered, `other` the one left
    TBX_EVENT_PICKUP, // `entity` took `other`, for `value` points
    TBX_EVENT_HIT,    // `entity` lost `value` health to `other`
    TBX_EVENT_DEATH,  // `entity` was killed by `other`
    TBX_EVENT_JOIN,   // the player `entity`, called `name`
    TBX_EVENT_LEAVE,
    TBX_EVENT_CUSTOM, // from the game's rules or a controller: `name` and `data`
    TBX_EVENT_JUMP,   // your own player's, as it is predicted
    TBX_EVENT_LAND,   // likewise; `value` is the speed of the fall
} tbx_event_kind;

typedef struct {
    tbx_event_kind type;
    int64_t tick;
    uint32_t entity, other; // ids, or 0
    double value;
    double x, y; // the centre of `entity`
    const char *name;
    tbx_data data;
} tbx_event_info;

typedef struct {
    const char *code;
    tbx_match_phase state;
    int32_t players, max_players, bots, spectators;
    const char *level;
    const char *title; // what the rules put in `match.shared.title`, or ""
} tbx_listing;

typedef struct {
    double round_trip_ms;    // as the game feels it: with the waits for a tick and a frame
    double input_latency_ms; // from the newest confirmed input to the snapshot that confirmed it
    double delay_ms;         // how far behind the newest snapshot others are drawn
    // Since connecting:
    int64_t snapshots, snapshots_missed;
    int64_t corrections; // snapshots that moved your predicted player
    int64_t inputs_confirmed, inputs_late;
    int64_t bytes_received, bytes_sent;
    int64_t resumes;
    int64_t packets_rejected; // as forged, altered or replayed
    int64_t
        mispredictions; // snapshots in which your player was not as predicted, whether or not that moved it
} tbx_stats;

TBX_API const tbx_match_info *tbx_client_match(tbx_client *client); // NULL until it has connected
TBX_API const tbx_entity_info *tbx_client_entity(tbx_client *client, size_t index); // oldest first
TBX_API const tbx_entity_info *tbx_client_find(tbx_client *client, uint32_t id);
TBX_API const tbx_wall_info *tbx_client_wall(tbx_client *client, size_t index);
TBX_API const tbx_shape_info *tbx_client_shape(tbx_client *client, size_t index);
TBX_API const tbx_team_info *tbx_client_team(tbx_client *client, size_t index); // team 1 is at 0
TBX_API const char *tbx_client_button_name(const tbx_client *client, size_t index);
TBX_API const tbx_listing *tbx_client_listing(const tbx_client *client, size_t index);
TBX_API const tbx_stats *tbx_client_stats(const tbx_client *client);

// The value that was last mispredicted, such as "state.fuel: predicted 3, server 5"; or "".
TBX_API const char *tbx_client_misprediction(const tbx_client *client);
// Why this client does not run the game's controllers, and so does not predict your player; or "".
TBX_API const char *tbx_client_controller_error(const tbx_client *client);

// A number that changes whenever the walls may have, and is 0 until the client has connected.
TBX_API uint32_t tbx_client_level_version(const tbx_client *client);

// Oldest first. If the game has `players.roster`, these are all the players. Otherwise they are those among
// the entities, and the winners of a round that has several.
TBX_API const tbx_player_info *tbx_client_player(tbx_client *client, size_t index);

// Those that the last update brought. Each comes once, and in order.
TBX_API const tbx_event_info *tbx_client_event(const tbx_client *client, size_t index);

// ---- Asking. These give false if the client is not connected, or the request is past a limit.

TBX_API bool tbx_client_pause(tbx_client *client, bool paused); // heeded from the leader alone
TBX_API bool tbx_client_ready(tbx_client *client, bool ready);
TBX_API bool tbx_client_follow(tbx_client *client, uint32_t player); // the centre of a spectator's view
TBX_API bool tbx_client_send(tbx_client *client, const char *name, tbx_data data); // to the `message` rule

#ifdef __cplusplus
}
#endif

#endif
