// Resolves a host name on a thread of its own.
#include "native/lookup.h"

#include "base/memory.h"

#include <enet/enet.h>
#include <stdatomic.h>
#include <stdbool.h>

#ifdef _WIN32
#include <process.h>
#else
#include <pthread.h>
#endif

struct tbx_lookup {
    char *name;
    ENetAddress address;
    atomic_int status, users;
};

void tbx_lookup_release(tbx_lookup *lookup) {
    if (atomic_fetch_sub(&lookup->users, 1) > 1) return;
    free(lookup->name);
    free(lookup);
}

static void resolve(void *context) {
    tbx_lookup *lookup = context;
    atomic_store(&lookup->status, enet_address_set_host(&lookup->address, lookup->name) == 0
                                      ? TBX_LOOKUP_FOUND
                                      : TBX_LOOKUP_FAILED);
    tbx_lookup_release(lookup);
}

#ifdef _WIN32
static bool start_thread(tbx_lookup *lookup) {
    return _beginthread(resolve, 0, lookup) != (uintptr_t)-1;
}
#else
static void *run_thread(void *lookup) {
    resolve(lookup);
    return NULL;
}

static bool start_thread(tbx_lookup *lookup) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_thread, lookup) != 0) return false;
    pthread_detach(thread);
    return true;
}
#endif

tbx_lookup *tbx_lookup_start(const char *name) {
    tbx_lookup *lookup = tbx_alloc(1, sizeof *lookup);
    lookup->name = tbx_clone_text(name);
    bool is_number = enet_address_set_host_ip(&lookup->address, name) == 0;
    atomic_init(&lookup->status, is_number ? TBX_LOOKUP_FOUND : TBX_LOOKUP_WAITING);
    atomic_init(&lookup->users, is_number ? 1 : 2);
    if (!is_number && !start_thread(lookup)) {
        atomic_store(&lookup->status, TBX_LOOKUP_FAILED);
        atomic_store(&lookup->users, 1);
    }
    return lookup;
}

tbx_lookup_status tbx_lookup_poll(const tbx_lookup *lookup, uint32_t *host) {
    tbx_lookup_status status = (tbx_lookup_status)atomic_load(&lookup->status);
    if (status == TBX_LOOKUP_FOUND) *host = lookup->address.host;
    return status;
}
