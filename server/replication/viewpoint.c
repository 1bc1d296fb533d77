#include "replication/viewpoint.h"

// A client draws its predicted player, which is a little ahead of the server's.
#define VIEW_MARGIN (96 * TBX_PX)
enum { LOOK_AHEAD_MS = 150 };

tbx_box tbx_view_area(tbx_vec size, tbx_vec centre) {
    tbx_vec half = size.x ? tbx_xy(size.x / 2 + VIEW_MARGIN, size.y / 2 + VIEW_MARGIN)
                          : tbx_xy(2 * TBX_MAX_PLACE, 2 * TBX_MAX_PLACE);
    return tbx_box_grown((tbx_box){centre, centre}, half);
}

// What came into a spectator's view would give away the place of a hidden player that it followed.
static const tbx_entity *entity_to_follow(const tbx_match *match, tbx_ref followed) {
    const tbx_entity *entity = tbx_world_find(&match->world, followed);
    if (entity && !entity->visible_to) return entity;
    TBX_EACH (tbx_player *, player, &match->players) {
        entity = tbx_player_entity(match, *player);
        if (!(*player)->is_bot && !entity->visible_to) return entity;
    }
    return NULL;
}

// Beyond the world's edge, an eye would see round the ends of walls.
static tbx_vec place_ahead(const tbx_viewpoint *viewpoint, const tbx_match *match, const tbx_entity *entity) {
    int64_t ticks = tbx_tick_rate(match->game) * LOOK_AHEAD_MS / 1000;
    tbx_vec ahead = tbx_add(viewpoint->centre, tbx_xy(entity->moved.x * ticks, entity->moved.y * ticks));
    const tbx_box *bounds = &match->level->bounds;
    for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
        ahead.on[axis] = tbx_clamp(ahead.on[axis], bounds->min.on[axis] + 1, bounds->max.on[axis] - 1);
    return tbx_line_is_clear(viewpoint->occluders, viewpoint->walls, viewpoint->centre, ahead)
               ? ahead
               : viewpoint->centre;
}

tbx_viewpoint tbx_viewpoint_of(const tbx_match *match, const tbx_player *player, tbx_ref followed,
                               tbx_occluders *occluders) {
    const tbx_entity *entity = player ? tbx_player_entity(match, player) : entity_to_follow(match, followed);
    tbx_viewpoint viewpoint = {player ? entity->id : 0, player ? entity->team : 0,
                               tbx_box_centre(entity ? tbx_entity_box(entity) : match->level->bounds)};
    viewpoint.area = tbx_view_area(tbx_view_size(match->game, player), viewpoint.centre);
    if (!match->game->settings.view.line_of_sight) return viewpoint;
    viewpoint.occluders = occluders;
    viewpoint.walls = &match->level->walls;
    viewpoint.ahead = entity ? place_ahead(&viewpoint, match, entity) : viewpoint.centre;
    return viewpoint;
}

bool tbx_is_concealed(const tbx_viewpoint *viewpoint, const tbx_subject *subject) {
    if (subject->id == viewpoint->id) return false;
    if (!tbx_audience_has(subject->audience, viewpoint->id, viewpoint->team)) return true;
    if (!viewpoint->occluders || subject->is_scenery) return false;
    return !tbx_is_in_sight(viewpoint->occluders, viewpoint->walls, viewpoint->centre, subject) &&
           (tbx_same(viewpoint->ahead, viewpoint->centre) ||
            !tbx_is_in_sight(viewpoint->occluders, viewpoint->walls, viewpoint->ahead, subject));
}
