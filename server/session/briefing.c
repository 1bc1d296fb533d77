#include "session/briefing.h"

#include "wire/setup.h"

#include <assert.h>

enum { WALLS_A_MESSAGE = 512, BACKLOG_BYTES = 64 << 10 };

void tbx_send_control(tbx_link *link, const tbx_control *message) {
    uint8_t buffer[TBX_MAX_CONTROL];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_control(&writer, message);
    assert(!writer.overflowed);
    link->send(link, TBX_CHANNEL_CONTROL, tbx_written(&writer));
}

static tbx_span written_since(const tbx_writer *writer, size_t start) {
    return (tbx_span){writer->data + start, writer->size - start};
}

static tbx_span write_names(tbx_writer *writer, const tbx_texts *names) {
    size_t start = writer->size;
    tbx_write_array(writer, names->count);
    TBX_EACH (char *, name, names) tbx_write_text(writer, *name);
    return written_since(writer, start);
}

void tbx_briefing_begin(tbx_briefing *briefing, const tbx_match *match, int64_t epoch, uint32_t id,
                        tbx_link *link) {
    const tbx_game *game = match->game;
    uint8_t buffer[2048];
    tbx_writer parts = TBX_WRITER(buffer);
    tbx_control setup = {TBX_MSG_SETUP,
                         .epoch = epoch,
                         .id = id,
                         .tick = match->tick,
                         .tick_rate = game->settings.tick_rate,
                         .interval = tbx_snapshot_interval(game),
                         .unit = TBX_PX,
                         .name = tbx_span_of(game->name),
                         .level = tbx_span_of(match->level->name)};
    tbx_write_bounds(&parts, match->level->bounds);
    setup.bounds = tbx_written(&parts);
    setup.buttons = write_names(&parts, &game->buttons);
    setup.teams = write_names(&parts, &game->teams);
    size_t start = parts.size;
    tbx_write_ints(&parts, (int64_t[]){game->settings.view.w, game->settings.view.h}, 2);
    setup.view = written_since(&parts, start);
    setup.ready = game->settings.players.ready;
    tbx_send_control(link, &setup);
    *briefing = (tbx_briefing){0};
    tbx_briefing_continue(briefing, match, link);
}

// Paths come before the kinds that name them.
static void send_next(tbx_briefing *briefing, const tbx_match *match, tbx_link *link) {
    const tbx_game *game = match->game;
    const tbx_solids *walls = &match->level->walls;
    uint8_t buffer[TBX_MAX_CONTROL];
    tbx_writer part = TBX_WRITER(buffer);
    tbx_control message = {TBX_MSG_START};
    if (briefing->paths < game->paths.count) {
        tbx_write_path(&part, &game->paths.items[briefing->paths++]);
        message = (tbx_control){TBX_MSG_PATH, .items = tbx_written(&part)};
    } else if (briefing->kinds < game->kinds.count) {
        const tbx_kind *kind = &game->kinds.items[briefing->kinds++];
        tbx_traits defaults = tbx_default_traits(tbx_tick_rate(game));
        tbx_write_fields(&part, &kind->traits, &defaults);
        message = (tbx_control){TBX_MSG_KIND, .name = tbx_span_of(kind->name), .fields = tbx_written(&part)};
    } else if (briefing->walls < walls->count) {
        size_t count = (size_t)tbx_min((int64_t)(walls->count - briefing->walls), WALLS_A_MESSAGE);
        tbx_write_walls(&part, walls->items + briefing->walls, count);
        briefing->walls += count;
        message = (tbx_control){TBX_MSG_WALLS, .items = tbx_written(&part)};
    }
    briefing->done = message.type == TBX_MSG_START;
    tbx_send_control(link, &message);
}

void tbx_briefing_continue(tbx_briefing *briefing, const tbx_match *match, tbx_link *link) {
    while (!briefing->done && link->backlog(link) < BACKLOG_BYTES) send_next(briefing, match, link);
}
