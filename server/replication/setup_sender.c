#include "replication/setup_sender.h"

#include "wire/setup.h"

enum { WALLS_A_MESSAGE = 512, BACKLOG_BYTES = 64 << 10 };

static tbx_span written_since(const tbx_writer *writer, size_t start) {
    return (tbx_span){writer->data + start, writer->size - start};
}

static tbx_span write_names(tbx_writer *writer, const tbx_texts *names) {
    size_t start = writer->size;
    tbx_write_array(writer, names->count);
    TBX_EACH (char *, name, names) tbx_write_text(writer, *name);
    return written_since(writer, start);
}

void tbx_setup_sender_begin(tbx_setup_sender *setup_sender, const tbx_match *match, int64_t epoch,
                            uint32_t id, tbx_link *link) {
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
                         .simulation = TBX_SIMULATION_VERSION,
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
    *setup_sender = (tbx_setup_sender){0};
    tbx_setup_sender_continue(setup_sender, match, link);
}

// Paths come before the kinds that name them.
static void send_next(tbx_setup_sender *setup_sender, const tbx_match *match, tbx_link *link) {
    const tbx_game *game = match->game;
    const tbx_solids *walls = &match->level->walls;
    uint8_t buffer[TBX_MAX_CONTROL];
    tbx_writer part = TBX_WRITER(buffer);
    tbx_control message = {TBX_MSG_START};
    if (setup_sender->paths < game->paths.count) {
        tbx_write_path(&part, &game->paths.items[setup_sender->paths++]);
        message = (tbx_control){TBX_MSG_PATH, .items = tbx_written(&part)};
    } else if (setup_sender->kinds < game->kinds.count) {
        const tbx_kind *kind = &game->kinds.items[setup_sender->kinds++];
        tbx_fields defaults = tbx_default_fields(tbx_tick_rate(game));
        tbx_write_fields(&part, &kind->fields, &defaults);
        message = (tbx_control){TBX_MSG_KIND, .name = tbx_span_of(kind->name), .fields = tbx_written(&part)};
    } else if (setup_sender->walls < walls->count) {
        size_t count = (size_t)tbx_min((int64_t)(walls->count - setup_sender->walls), WALLS_A_MESSAGE);
        tbx_write_walls(&part, walls->items + setup_sender->walls, count);
        setup_sender->walls += count;
        message = (tbx_control){TBX_MSG_WALLS, .items = tbx_written(&part)};
    }
    setup_sender->done = message.type == TBX_MSG_START;
    tbx_send_control(link, &message);
}

void tbx_setup_sender_continue(tbx_setup_sender *setup_sender, const tbx_match *match, tbx_link *link) {
    while (!setup_sender->done && link->backlog(link) < BACKLOG_BYTES) send_next(setup_sender, match, link);
}
