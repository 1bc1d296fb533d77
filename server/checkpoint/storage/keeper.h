// The thread that writes matches' files. Workers hand it work through a bounded queue, so a slow or full disk
// holds up no tick. It costs a match its file, until a later checkpoint can be written.
#ifndef TBX_CHECKPOINT_STORAGE_KEEPER_H
#define TBX_CHECKPOINT_STORAGE_KEEPER_H

#include "checkpoint/keeper.h"

// `name` tells this server from others on the same `data`. It lists the matches of its earlier run in
// `revivals`, which the caller must pass to tbx_server_revive.
tbx_keeper *tbx_keeper_open(tbx_hub *hub, const char *data, const char *name, tbx_revivals *revivals);

// Call it once every file is closed. It waits for all that is queued. `keeper` may be NULL.
void tbx_keeper_close(tbx_keeper *keeper);

// Warns if the disk has hung. Call it from another thread, a few times a second.
void tbx_keeper_watch(tbx_keeper *keeper);

#endif
