// `serve --watch`: reloads the game when one of its files is saved. All reading is done off the tick's
// thread.
#ifndef TBX_HOST_GAME_WATCH_H
#define TBX_HOST_GAME_WATCH_H

#include "host/system/log.h"

#include <uv.h>

typedef struct tbx_watch tbx_watch;

tbx_watch *tbx_watch_start(uv_loop_t *loop, const tbx_game *game, tbx_hub *hub, tbx_log *log);

// The watch frees itself on a later turn of the loop.
void tbx_watch_stop(tbx_watch *watch);

#endif
