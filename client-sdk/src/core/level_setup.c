#include "core/level_setup.h"

#include "motion/body.h"
#include "wire/setup.h"
#include "wire/shapes.h"
#include "wire/state.h"

static char *text_of(tbx_span span) {
    char *text = tbx_alloc(span.size + 1, 1);
    tbx_span_copy(text, span.size + 1, span);
    return text;
}

static bool read_names(tbx_span packed, size_t most, tbx_texts *names) {
    tbx_reader reader = tbx_reader_of(packed);
    size_t count = tbx_read_array(&reader);
    while (names->count < count && count <= most) TBX_PUSH(names, text_of(tbx_read_string(&reader)));
    return tbx_reader_done(&reader);
}

tbx_level_setup *tbx_level_setup_begin(const tbx_control *message) {
    if (message->tick_rate < TBX_MIN_TICK_RATE || message->tick_rate > TBX_MAX_TICK_RATE ||
        message->interval < 1 || message->interval > message->tick_rate || message->unit != TBX_PX)
        return NULL;
    tbx_level_setup fresh = {message->epoch,
                             message->tick,
                             message->interval,
                             (int)message->tick_rate,
                             (uint32_t)message->id,
                             message->ready,
                             .simulation = (int)tbx_clamp(message->simulation, 1, TBX_SIMULATION_VERSION),
                             .game = text_of(message->name),
                             .level = text_of(message->level),
                             text_of(message->art),
                             message->score_to_win,
                             message->time_limit,
                             message->scoring,
                             message->chat};
    tbx_level_setup *setup = tbx_clone(&fresh, sizeof fresh);
    tbx_reader view = tbx_reader_of(message->view);
    tbx_read_ints(&view, setup->view.on, 2, TBX_MAX_COORDINATE_PX * TBX_PX);
    if (tbx_read_bounds(message->bounds, &setup->bounds) &&
        read_names(message->buttons, TBX_MAX_BUTTONS, &setup->buttons) &&
        read_names(message->teams, TBX_MAX_TEAMS, &setup->teams))
        return setup;
    tbx_level_setup_free(setup);
    return NULL;
}

static bool add_kind(tbx_level_setup *setup, const tbx_control *part) {
    char name[TBX_MAX_NAME + 1];
    tbx_span_copy(name, sizeof name, part->name);
    char *kept = tbx_clone_text(name);
    TBX_PUSH(&setup->kind_names, kept);
    TBX_PUSH(&setup->kinds, (tbx_setup_kind){kept, tbx_default_fields(setup->tick_rate)});
    tbx_fields *fields = &setup->kinds.items[setup->kinds.count - 1].fields;
    tbx_state_layout *layout = part->state.size ? tbx_alloc(1, sizeof *layout) : NULL;
    fields->state = layout;
    fields->controller = (uint8_t)tbx_clamp(part->controller, 0, UINT8_MAX);
    setup->has_controllers |= fields->controller != 0;
    return setup->kinds.count <= TBX_MAX_KINDS && (!layout || tbx_read_state_layout(part->state, layout)) &&
           tbx_read_fields(part->fields, fields, setup->tick_rate, setup->paths.count);
}

// The files come in order, each in one or more pieces.
static bool add_source(tbx_source_files *files, size_t most, int64_t number, const tbx_control *part) {
    if (number == (int64_t)files->count + 1 && files->count < most)
        TBX_PUSH(files, (tbx_source_file){text_of(part->name)});
    if (files->count == 0 || number != (int64_t)files->count) return false;
    tbx_bytes *source = &files->items[files->count - 1].source;
    tbx_bytes_append(source, part->source.data, part->source.size);
    return source->count <= TBX_MAX_CONTROLLER_BYTES;
}

static bool add_path(tbx_level_setup *setup, const tbx_control *part) {
    tbx_path path = {0};
    bool sound = tbx_read_path(part->items, &path);
    TBX_PUSH(&setup->paths, path);
    setup->waypoints += path.count;
    return sound && setup->waypoints <= TBX_MAX_WAYPOINTS;
}

bool tbx_level_setup_add(tbx_level_setup *setup, const tbx_control *part) {
    if (setup->complete) return false;
    if (part->type == TBX_MSG_KIND) return add_kind(setup, part);
    if (part->type == TBX_MSG_PATH) return add_path(setup, part);
    if (part->type == TBX_MSG_WALLS) return tbx_read_walls(part->items, &setup->walls);
    if (part->type == TBX_MSG_SHAPES) return tbx_read_shapes(part, &setup->walls);
    if (part->type == TBX_MSG_CONTROLLER)
        return add_source(&setup->controllers, TBX_MAX_CONTROLLERS, part->controller, part);
    if (part->type == TBX_MSG_MODULE)
        return add_source(&setup->modules, TBX_MAX_CONTROLLER_MODULES, part->module, part);
    TBX_EACH (tbx_setup_kind, kind, &setup->kinds) kind->fields.fully_sent = setup->has_controllers;
    tbx_solids_finish(&setup->walls);
    return setup->complete = true;
}

void tbx_level_setup_free(tbx_level_setup *setup) {
    if (!setup) return;
    free(setup->game);
    free(setup->level);
    free(setup->art);
    tbx_texts_free(&setup->buttons);
    tbx_texts_free(&setup->teams);
    tbx_texts_free(&setup->kind_names);
    tbx_source_files_free(&setup->controllers);
    tbx_source_files_free(&setup->modules);
    TBX_EACH (tbx_setup_kind, kind, &setup->kinds) free((tbx_state_layout *)kind->fields.state);
    free(setup->kinds.items);
    tbx_solids_free(&setup->walls);
    tbx_level_view_free(&setup->readable);
    tbx_paths_free(&setup->paths);
    free(setup);
}
