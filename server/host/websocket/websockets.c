#include "host/websocket/websockets.h"

#include "host/system/schedule.h"
#include "host/websocket/socket.h"
#include "threads/queue.h"

#include <poll.h>
#include <unistd.h>

enum { MAX_NEW_SOCKETS = 1024 }; // that wait for one worker

// A worker's sockets.
typedef struct {
    tbx_socket_owner owner;
    tbx_websockets *all;
    tbx_queue inbox; // of new sockets, and those from other workers
    TBX_ARRAY(tbx_socket *) sockets;
    TBX_ARRAY(struct pollfd) polls;
} socket_set;

struct tbx_websockets {
    tbx_hub *hub;
    int64_t maximum;
    atomic_llong adopted, waiting;
    socket_set *sets;
};

tbx_websockets *tbx_websockets_new(tbx_hub *hub, int64_t maximum) {
    const tbx_limits *limits = &hub->options.limits;
    tbx_websockets *all = tbx_clone(&(tbx_websockets){hub, maximum}, sizeof *all);
    all->sets = tbx_alloc(hub->options.workers, sizeof *all->sets);
    for (size_t worker = 0; worker < hub->options.workers; worker++) {
        socket_set *set = &all->sets[worker];
        set->all = all;
        set->owner.limits = limits;
        set->owner.metrics = &hub->metrics[worker];
        set->owner.unseated.maximum = INT64_MAX; // every client may be joining at once
        // The extra room lets a client that is past its limit of connections stay long enough to be told so.
        set->owner.unseated.maximum_per_source = limits->address_sockets + limits->address_connections;
        tbx_queue_init(&set->inbox, sizeof(tbx_socket *), MAX_NEW_SOCKETS);
    }
    return all;
}

static void free_waiting(void *context, const tbx_queue_item *item) {
    (void)context;
    tbx_socket_free(*(tbx_socket *const *)item->header);
}

void tbx_websockets_free(tbx_websockets *all) {
    if (!all) return;
    for (socket_set *set = all->sets; set < all->sets + all->hub->options.workers; set++) {
        TBX_EACH (tbx_socket *, each, &set->sockets) tbx_socket_free(*each);
        tbx_queue_read(&set->inbox, free_waiting, NULL);
        tbx_queue_free(&set->inbox);
        free(set->sockets.items);
        free(set->polls.items);
    }
    free(all->sets);
    free(all);
}

static bool hand_to(tbx_websockets *all, size_t worker, tbx_socket *socket, size_t cost) {
    all->waiting++;
    if (tbx_queue_push(&all->sets[worker].inbox, &(tbx_queue_item){&socket, .cost = cost})) return true;
    all->waiting--;
    return false;
}

// One worker gets all new sockets, so that it knows the oldest of each address.
void tbx_websockets_add(tbx_websockets *all, int descriptor, tbx_span early, tbx_source source,
                        bool is_private) {
    size_t worker = 0;
    while (worker + 1 < all->hub->options.workers && !tbx_hub_worker_is_ticking(all->hub, worker)) worker++;
    tbx_socket *socket = tbx_socket_new(descriptor, early, source, is_private);
    if (hand_to(all, worker, socket, 1)) return;
    tbx_metric_add(&tbx_hub_main_metrics(all->hub)->refusals[TBX_REFUSED_SOCKETS], 1);
    tbx_socket_free(socket);
}

bool tbx_websockets_are_open(const tbx_websockets *all) {
    return all->adopted + all->waiting > 0;
}

static void evict(socket_set *set, tbx_eviction_entry *entry, tbx_refusal refusal) {
    tbx_socket *socket = (tbx_socket *)((char *)entry - offsetof(tbx_socket, entry));
    tbx_eviction_queue_remove(&set->owner.unseated, entry);
    tbx_metric_add(&set->owner.metrics->refusals[refusal], 1);
    socket->state = TBX_SOCKET_DEAD;
}

static void adopt(void *context, const tbx_queue_item *item) {
    socket_set *set = context;
    tbx_socket *socket = *(tbx_socket *const *)item->header;
    bool by_source;
    tbx_eviction_entry *victim =
        tbx_eviction_queue_victim(&set->owner.unseated, socket->link.source, &by_source);
    if (victim) evict(set, victim, TBX_REFUSED_ADDRESS_SOCKETS);
    TBX_PUSH(&set->sockets, socket);
    tbx_socket_adopt(socket, &set->owner);
    if (++set->all->adopted > set->all->maximum && !victim)
        evict(set, tbx_eviction_queue_oldest(&set->owner.unseated), TBX_REFUSED_SOCKETS);
    set->all->waiting--;
}

// Frees the dead sockets, and hands on those that move.
static void sweep(socket_set *set) {
    size_t kept = 0;
    TBX_EACH (tbx_socket *, each, &set->sockets) {
        tbx_socket *socket = *each;
        if (socket->state != TBX_SOCKET_DEAD && socket->state != TBX_SOCKET_MOVING) {
            set->sockets.items[kept++] = socket;
            continue;
        }
        tbx_eviction_queue_remove(&set->owner.unseated, &socket->entry);
        if (socket->state == TBX_SOCKET_MOVING)
            hand_to(set->all, socket->next_worker, socket, 0);
        else
            tbx_socket_free(socket);
        set->all->adopted--;
    }
    set->sockets.count = kept;
}

// A poll that does not wait registers nothing with the sockets, so unlike epoll it adds no work to each
// packet.
size_t tbx_websockets_receive(tbx_websockets *all, size_t worker, tbx_server *server) {
    socket_set *set = &all->sets[worker];
    set->owner.server = server;
    set->owner.now_ns = tbx_now_ns();
    set->owner.frames = 0;
    if (all->waiting) tbx_queue_release(&set->inbox, tbx_queue_read(&set->inbox, adopt, set));
    if (set->sockets.count == 0) return 0;
    set->polls.count = 0;
    TBX_EACH (tbx_socket *, each, &set->sockets)
        TBX_PUSH(&set->polls, (struct pollfd){(*each)->descriptor, POLLIN | POLLOUT});
    poll(set->polls.items, set->polls.count, 0);
    for (size_t index = 0; index < set->sockets.count; index++)
        tbx_socket_receive(set->sockets.items[index], set->polls.items[index].revents);
    sweep(set);
    return set->owner.frames;
}

void tbx_websockets_flush(tbx_websockets *all, size_t worker) {
    TBX_EACH (tbx_socket *, each, &all->sets[worker].sockets) tbx_socket_flush(*each);
}
