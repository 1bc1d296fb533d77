// One client's snapshots: what it is interested in, what it lacks, and what fits its byte budget.
#ifndef TBX_SESSION_FEED_H
#define TBX_SESSION_FEED_H

#include "session/ledger.h"
#include "session/outbox.h"
#include "session/server.h"

typedef struct {
    tbx_ledger ledger;
    tbx_outbox events;
    int64_t credit;     // bytes; one large entry may overdraw it
    int64_t wanted_at;  // the tick that its interest was last worked out at
    int64_t next_event; // to send
    int64_t rewound_at; // the tick that it last went back to the first that was not acknowledged
    unsigned turn;
} tbx_feed;

typedef struct {
    tbx_known *known;
    uint32_t mask;
    uint8_t urgency; // below TBX_LEAST_NEEDED, it is sent only if there are bytes to spare
} tbx_news;

enum { TBX_LEAST_NEEDED = 64 };

// Working space, which all feeds share.
typedef struct {
    tbx_indices wanted;
    TBX_ARRAY(uint64_t) marks;
    tbx_knowns known;
    TBX_ARRAY(tbx_news) news, ranked;
} tbx_feed_scratch;

typedef struct {
    uint32_t own;   // the handle of its player, or TBX_MATCH_HANDLE for a spectator
    tbx_vec centre; // of its view
    int64_t lead;   // as in tbx_snapshot
} tbx_viewer;

// For a client that has just been told of a level. Events stay.
void tbx_feed_reset(tbx_feed *feed);
void tbx_feed_free(tbx_feed *feed);
void tbx_feed_scratch_free(tbx_feed_scratch *scratch);

void tbx_feed_send(tbx_feed *feed, tbx_replica *replica, const tbx_game *game, const tbx_viewer *viewer,
                   tbx_feed_scratch *scratch, tbx_link *link);

// The part of the world that a client is told of, in a game that has a view.
tbx_box tbx_view_at(const tbx_game *game, tbx_vec centre);

// Fills `scratch->news` with what the client lacks. Its own player's goes to `own`.
void tbx_feed_find_news(tbx_feed *feed, const tbx_replica *replica, const tbx_game *game,
                        const tbx_viewer *viewer, tbx_feed_scratch *scratch, tbx_news *own);

// Puts the most urgent first.
void tbx_feed_rank_news(const tbx_feed *feed, const tbx_replica *replica, const tbx_game *game,
                        const tbx_viewer *viewer, tbx_feed_scratch *scratch);

#endif
