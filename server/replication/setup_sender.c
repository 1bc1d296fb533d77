#include "replication/setup_sender.h"

#include "wire/setup.h"
#include "wire/shapes.h"
#include "wire/state.h"

enum { WALLS_A_MESSAGE = 512, SOURCE_BYTES_A_MESSAGE = 16 << 10, BACKLOG_BYTES = 64 << 10 };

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
                            uint32_t id, int simulation, tbx_link *link) {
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
                         .score_to_win = tbx_max(game->settings.round.score_to_win, 0),
                         .time_limit = tbx_max(game->settings.round.time_limit, 0),
                         .scoring = game->settings.round.scoring,
                         .art = tbx_span_of(game->art.digest),
                         .chat = game->settings.chat,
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
    *setup_sender = (tbx_setup_sender){.boxes = {match->level->step_size}, .knows_shapes = simulation >= 2};
    if (id == 0 || simulation < 2) { // it would not run them
        setup_sender->controllers = game->controllers.count;
        setup_sender->next_module = game->modules.count;
    }
    tbx_setup_sender_continue(setup_sender, match, link);
}

static tbx_control write_boxes(tbx_writer *writer, tbx_stairs *next, const tbx_solids *walls, size_t end) {
    tbx_solid boxes[WALLS_A_MESSAGE];
    size_t count = 0;
    while (count < WALLS_A_MESSAGE && next->wall < end) boxes[count++] = tbx_stairs_next(next, walls);
    tbx_write_walls(writer, boxes, count);
    return (tbx_control){TBX_MSG_WALLS, .items = tbx_written(writer)};
}

static tbx_control write_kind(tbx_writer *writer, const tbx_game *game, const tbx_kind *kind) {
    const tbx_fields defaults = tbx_default_fields(tbx_tick_rate(game)), *fields = &kind->fields;
    tbx_write_fields(writer, fields, &defaults);
    tbx_control message = {TBX_MSG_KIND, .controller = fields->controller, .name = tbx_span_of(kind->name),
                           .fields = tbx_written(writer)};
    if (fields->state) tbx_write_state_map(writer, fields->state, fields->state->initial, true);
    message.state = written_since(writer, message.fields.size);
    return message;
}

// Returns the file's next piece, and counts the file in `sent` after its last.
static tbx_span next_piece(tbx_setup_sender *setup_sender, const tbx_source_file *file, size_t *sent) {
    size_t left = file->source.count - setup_sender->source_bytes;
    tbx_span piece = {file->source.items + setup_sender->source_bytes,
                      left < SOURCE_BYTES_A_MESSAGE ? left : SOURCE_BYTES_A_MESSAGE};
    *sent += piece.size == left;
    setup_sender->source_bytes = piece.size == left ? 0 : setup_sender->source_bytes + piece.size;
    return piece;
}

// Clients get a file's name without the path to the game's folder.
static tbx_control next_controller(tbx_setup_sender *setup_sender, const tbx_game *game) {
    const tbx_source_file *file = &game->controllers.items[setup_sender->controllers];
    const char *last_slash = strrchr(file->name, '/');
    tbx_control message = {TBX_MSG_CONTROLLER, .controller = (int64_t)setup_sender->controllers + 1,
                           .name = tbx_span_of(last_slash ? last_slash + 1 : file->name)};
    message.source = next_piece(setup_sender, file, &setup_sender->controllers);
    return message;
}

static bool has_module_to_send(tbx_setup_sender *setup_sender, const tbx_source_files *modules) {
    while (setup_sender->next_module < modules->count &&
           !modules->items[setup_sender->next_module].is_for_clients)
        setup_sender->next_module++;
    return setup_sender->next_module < modules->count;
}

static tbx_control next_module(tbx_setup_sender *setup_sender, const tbx_game *game) {
    const tbx_source_file *file = &game->modules.items[setup_sender->next_module];
    setup_sender->modules += setup_sender->source_bytes == 0;
    tbx_control message = {TBX_MSG_MODULE, .module = (int64_t)setup_sender->modules,
                           .name = tbx_span_of(file->name + file->folder_bytes)};
    message.source = next_piece(setup_sender, file, &setup_sender->next_module);
    return message;
}

// Paths come before the kinds that name them.
static void send_next(tbx_setup_sender *setup_sender, const tbx_match *match, tbx_link *link) {
    const tbx_game *game = match->game;
    const tbx_solids *walls = &match->level->walls;
    size_t as_boxes = setup_sender->knows_shapes ? tbx_box_count(walls) : walls->count;
    uint8_t buffer[TBX_MAX_CONTROL];
    tbx_writer part = TBX_WRITER(buffer);
    tbx_control message = {TBX_MSG_START};
    if (setup_sender->paths < game->paths.count) {
        tbx_write_path(&part, &game->paths.items[setup_sender->paths++]);
        message = (tbx_control){TBX_MSG_PATH, .items = tbx_written(&part)};
    } else if (setup_sender->kinds < game->kinds.count) {
        message = write_kind(&part, game, &game->kinds.items[setup_sender->kinds++]);
    } else if (setup_sender->controllers < game->controllers.count) {
        message = next_controller(setup_sender, game);
    } else if (has_module_to_send(setup_sender, &game->modules)) {
        message = next_module(setup_sender, game);
    } else if (setup_sender->boxes.wall < as_boxes) {
        message = write_boxes(&part, &setup_sender->boxes, walls, as_boxes);
    } else if (setup_sender->knows_shapes && setup_sender->polygons < walls->polygons.count) {
        message = tbx_write_shapes(&part, walls, &setup_sender->polygons);
    }
    setup_sender->done = message.type == TBX_MSG_START;
    tbx_send_control(link, &message);
}

void tbx_setup_sender_continue(tbx_setup_sender *setup_sender, const tbx_match *match, tbx_link *link) {
    while (!setup_sender->done && link->backlog(link) < BACKLOG_BYTES) send_next(setup_sender, match, link);
}
