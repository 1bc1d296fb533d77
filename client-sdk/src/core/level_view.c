// What the game reads of the level: its walls, in pixels.
#include "core/client.h"

const tbx_wall_info *tbx_client_wall(tbx_client *client, size_t index) {
    if (!client->setup || index >= client->setup->walls.count) return NULL;
    if (client->view.walls.count == 0) {
        TBX_EACH (tbx_solid, wall, &client->setup->walls) {
            tbx_vec at = wall->box.min, size = tbx_sub(wall->box.max, at);
            TBX_PUSH(&client->view.walls, (tbx_wall_info){tbx_to_px(at.x), tbx_to_px(at.y), tbx_to_px(size.x),
                                                          tbx_to_px(size.y), wall->one_way, !wall->hidden});
        }
    }
    return &client->view.walls.items[index];
}
