// What a client should be told of, and in which order.
#include "session/feed.h"

// A client's camera follows its predicted player, which is a little ahead of the server's.
#define VIEW_MARGIN (96 * TBX_PX)
enum { URGENCIES = 256 };

tbx_box tbx_view_at(const tbx_game *game, tbx_vec centre) {
    tbx_vec half = tbx_xy(game->settings.view.w / 2 + VIEW_MARGIN, game->settings.view.h / 2 + VIEW_MARGIN);
    return tbx_box_grown((tbx_box){centre, centre}, half);
}

static void mark(uint64_t *marks, uint32_t handle) {
    marks[handle / 64] |= UINT64_C(1) << handle % 64;
}

// Puts handles in order by marking them in a bit set, which is several times quicker than sorting a view's
// worth.
static void want_in_view(tbx_feed *feed, const tbx_replica *replica, const tbx_game *game,
                         const tbx_viewer *viewer, tbx_feed_scratch *scratch) {
    tbx_indices *wanted = &scratch->wanted;
    tbx_grid_query(&replica->grid, tbx_view_at(game, viewer->centre), wanted);

    scratch->marks.count = 0;
    TBX_RESIZE(&scratch->marks, replica->copies.count / 64 + 1);
    uint64_t *marks = scratch->marks.items;
    TBX_EACH (uint32_t, handle, wanted) mark(marks, *handle);
    mark(marks, TBX_MATCH_HANDLE);
    mark(marks, viewer->own);
    wanted->count = 0;
    for (uint32_t word = 0; word < scratch->marks.count; word++)
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1)
            TBX_PUSH(wanted, word * 64 + __builtin_ctzll(bits));
    tbx_ledger_want(&feed->ledger, wanted, replica->tick, &scratch->known);
}

// Only what has changed is looked at, unless the feed has missed an update.
static void want_all_seen(tbx_feed *feed, const tbx_replica *replica, const tbx_viewer *viewer) {
    bool missed = feed->wanted_at == TBX_NO_TICK || feed->wanted_at != replica->previous_tick;
    size_t count = missed ? replica->copies.count : replica->changed.count;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t handle = missed ? index : replica->changed.items[index];
        bool wanted =
            handle == TBX_MATCH_HANDLE || handle == viewer->own || replica->copies.items[handle].seen;
        tbx_ledger_unsettle(&feed->ledger, handle, wanted, replica->tick);
    }
    feed->wanted_at = replica->tick;
}

static bool is_repeat(const tbx_replica *replica, const tbx_known *known) {
    return known->sent_at >= tbx_max(replica->changed_at.items[known->handle], known->since);
}

// Its wait, times how much it matters, on a logarithmic scale. Every wait grows, so nothing starves.
static uint8_t urgency_of(const tbx_replica *replica, const tbx_known *known, const tbx_viewer *viewer) {
    const tbx_copy *copy = &replica->copies.items[known->handle];
    tbx_box near =
        tbx_box_grown((tbx_box){viewer->centre, viewer->centre}, tbx_xy(200 * TBX_PX, 200 * TBX_PX));
    tbx_box middling = tbx_box_grown(near, tbx_xy(600 * TBX_PX, 600 * TBX_PX));
    int doublings = (is_repeat(replica, known) ? 0 : 3) + (copy->predicted || copy->is_player ? 2 : 0) +
                    tbx_overlap(&near, &copy->box) + tbx_overlap(&middling, &copy->box);
    // Four steps a doubling.
    uint64_t weighed = (uint64_t)tbx_clamp(replica->tick - known->sent_at, 1, INT32_MAX) << (doublings + 2);
    int steps = 0;
    for (; weighed >= 8; weighed >>= 1) steps += 4;
    return (uint8_t)(TBX_LEAST_NEEDED + steps + (int)weighed - 4);
}

// A repeat of what is still on its way only insures against loss. Repeats multiply the bytes by the round
// trip, which a game with a view, made for a crowd, cannot afford: there they are spare, and the newest come
// first.
static uint8_t urgency_in_view(const tbx_feed *feed, const tbx_replica *replica, const tbx_known *known,
                               const tbx_viewer *viewer) {
    bool on_its_way = is_repeat(replica, known) && known->sent_at > feed->ledger.newest_acknowledged;
    if (!on_its_way || replica->copies.items[known->handle].predicted)
        return urgency_of(replica, known, viewer);
    int64_t age = replica->tick - tbx_max(replica->changed_at.items[known->handle], known->since);
    return (uint8_t)tbx_max(TBX_LEAST_NEEDED - 1 - age, 0);
}

// A counting sort: a client may lack a whole world, at every tick until it has it.
static void rank(tbx_feed_scratch *scratch) {
    size_t starts[URGENCIES + 1] = {0};
    TBX_EACH (tbx_news, news, &scratch->news) starts[URGENCIES - news->urgency]++;
    for (int step = 0; step < URGENCIES; step++) starts[step + 1] += starts[step];
    TBX_RESERVE(&scratch->ranked, scratch->news.count);
    TBX_EACH (tbx_news, news, &scratch->news)
        scratch->ranked.items[starts[URGENCIES - 1 - news->urgency]++] = *news;
    for (size_t index = 0; index < scratch->news.count; index++)
        scratch->news.items[index] = scratch->ranked.items[index];
}

// Returns whether the client lacks anything of it.
static bool gather(tbx_known *known, const tbx_replica *replica, const tbx_viewer *viewer,
                   tbx_feed_scratch *scratch, tbx_news *own) {
    tbx_news news = {known, 0, TBX_LEAST_NEEDED};
    bool is_own = known->handle == viewer->own && viewer->own != TBX_MATCH_HANDLE;
    if (known->standing == TBX_LEFT) return false;
    if (known->standing == TBX_WANTED) {
        if (replica->changed_at.items[known->handle] <= known->base) return false;
        if (!(news.mask = tbx_replica_news(replica, known->handle, known->base, is_own))) return false;
    }
    if (is_own)
        *own = news;
    else
        TBX_PUSH(&scratch->news, news);
    return true;
}

static void gather_unsettled(tbx_ledger *ledger, const tbx_replica *replica, const tbx_viewer *viewer,
                             tbx_feed_scratch *scratch, tbx_news *own) {
    size_t kept = 0;
    TBX_EACH (uint32_t, handle, &ledger->unsettled) {
        tbx_known *known = &ledger->known.items[*handle];
        known->is_unsettled = gather(known, replica, viewer, scratch, own);
        if (known->is_unsettled) ledger->unsettled.items[kept++] = *handle;
    }
    ledger->unsettled.count = kept;
}

void tbx_feed_find_news(tbx_feed *feed, const tbx_replica *replica, const tbx_game *game,
                        const tbx_viewer *viewer, tbx_feed_scratch *scratch, tbx_news *own) {
    *own = (tbx_news){0};
    scratch->news.count = 0;
    if (game->settings.view.w > 0) {
        want_in_view(feed, replica, game, viewer, scratch);
        TBX_EACH (tbx_known, known, &feed->ledger.known) gather(known, replica, viewer, scratch, own);
    } else {
        want_all_seen(feed, replica, viewer);
        gather_unsettled(&feed->ledger, replica, viewer, scratch, own);
    }
}

void tbx_feed_rank_news(const tbx_feed *feed, const tbx_replica *replica, const tbx_game *game,
                        const tbx_viewer *viewer, tbx_feed_scratch *scratch) {
    TBX_EACH (tbx_news, news, &scratch->news)
        news->urgency = game->settings.view.w > 0 ? urgency_in_view(feed, replica, news->known, viewer)
                                                  : urgency_of(replica, news->known, viewer);
    if (scratch->news.count > 1) rank(scratch);
}
