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
static void update_interest(tbx_feed *feed, const tbx_replica *replica, const tbx_game *game,
                            const tbx_viewer *viewer, tbx_feed_scratch *scratch) {
    bool has_view = game->settings.view.w > 0;
    if (!has_view && feed->wanted_at >= replica->seen_changed_at) return;
    tbx_indices *wanted = &scratch->wanted;
    if (has_view) tbx_grid_query(&replica->grid, tbx_view_at(game, viewer->centre), wanted);

    scratch->marks.count = 0;
    TBX_RESIZE(&scratch->marks, replica->copies.count / 64 + 1);
    uint64_t *marks = scratch->marks.items;
    TBX_EACH (uint32_t, handle, has_view ? wanted : &replica->seen) mark(marks, *handle);
    mark(marks, TBX_MATCH_HANDLE);
    mark(marks, viewer->own);
    wanted->count = 0;
    for (uint32_t word = 0; word < scratch->marks.count; word++)
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1)
            TBX_PUSH(wanted, word * 64 + __builtin_ctzll(bits));
    tbx_ledger_want(&feed->ledger, wanted, replica->tick, &scratch->known);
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

void tbx_feed_find_news(tbx_feed *feed, const tbx_replica *replica, const tbx_game *game,
                        const tbx_viewer *viewer, tbx_feed_scratch *scratch, tbx_news *own) {
    update_interest(feed, replica, game, viewer, scratch);
    *own = (tbx_news){0};
    scratch->news.count = 0;
    TBX_EACH (tbx_known, known, &feed->ledger.known) {
        if (known->standing == TBX_LEAVING) TBX_PUSH(&scratch->news, (tbx_news){known, 0, TBX_LEAST_NEEDED});
        if (known->standing != TBX_WANTED || replica->changed_at.items[known->handle] <= known->base)
            continue;
        bool is_own = known->handle == viewer->own && viewer->own != TBX_MATCH_HANDLE;
        tbx_news news = {known, tbx_replica_news(replica, known->handle, known->base, is_own),
                         TBX_LEAST_NEEDED};
        if (news.mask && is_own)
            *own = news;
        else if (news.mask)
            TBX_PUSH(&scratch->news, news);
    }
    bool has_view = game->settings.view.w > 0;
    TBX_EACH (tbx_news, news, &scratch->news)
        news->urgency = has_view ? urgency_in_view(feed, replica, news->known, viewer)
                                 : urgency_of(replica, news->known, viewer);
    if (scratch->news.count > 1) rank(scratch);
}
