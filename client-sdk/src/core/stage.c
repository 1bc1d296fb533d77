#include "core/stage.h"

#include "motion/body.h"
#include "wire/setup.h"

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

tbx_stage *tbx_stage_begin(const tbx_control *setup) {
    if (setup->tick_rate < TBX_MIN_TICK_RATE || setup->tick_rate > TBX_MAX_TICK_RATE || setup->interval < 1 ||
        setup->interval > setup->tick_rate || setup->unit != TBX_PX)
        return NULL;
    tbx_stage fresh = {setup->epoch,
                       setup->tick,
                       setup->interval,
                       (int)setup->tick_rate,
                       (uint32_t)setup->id,
                       setup->ready,
                       .game = text_of(setup->name),
                       .level = text_of(setup->level)};
    tbx_stage *stage = tbx_clone(&fresh, sizeof fresh);
    tbx_reader view = tbx_reader_of(setup->view);
    tbx_read_ints(&view, stage->view.on, 2, TBX_MAX_COORDINATE_PX * TBX_PX);
    if (tbx_read_bounds(setup->bounds, &stage->bounds) &&
        read_names(setup->buttons, TBX_MAX_BUTTONS, &stage->buttons) &&
        read_names(setup->teams, TBX_MAX_TEAMS, &stage->teams))
        return stage;
    tbx_stage_free(stage);
    return NULL;
}

static bool add_kind(tbx_stage *stage, const tbx_control *part) {
    tbx_stage_kind kind = {.traits = tbx_default_traits(stage->tick_rate)};
    tbx_span_copy(kind.name, sizeof kind.name, part->name);
    TBX_PUSH(&stage->kinds, kind);
    return stage->kinds.count <= TBX_MAX_KINDS &&
           tbx_read_fields(part->fields, &stage->kinds.items[stage->kinds.count - 1].traits, stage->tick_rate,
                           stage->paths.count);
}

static bool add_path(tbx_stage *stage, const tbx_control *part) {
    tbx_path path = {0};
    bool sound = tbx_read_path(part->items, &path);
    TBX_PUSH(&stage->paths, path);
    stage->waypoints += path.count;
    return sound && stage->waypoints <= TBX_MAX_WAYPOINTS;
}

bool tbx_stage_add(tbx_stage *stage, const tbx_control *part) {
    if (stage->complete) return false;
    if (part->type == TBX_MSG_KIND) return add_kind(stage, part);
    if (part->type == TBX_MSG_PATH) return add_path(stage, part);
    if (part->type == TBX_MSG_WALLS) return tbx_read_walls(part->items, &stage->walls);
    tbx_solids_finish(&stage->walls);
    tbx_solids_survey(&stage->walls, stage->bounds);
    return stage->complete = true;
}

void tbx_stage_free(tbx_stage *stage) {
    if (!stage) return;
    free(stage->game);
    free(stage->level);
    tbx_texts_free(&stage->buttons);
    tbx_texts_free(&stage->teams);
    free(stage->kinds.items);
    tbx_solids_free(&stage->walls);
    tbx_paths_free(&stage->paths);
    free(stage);
}
