#include "load/swarm.h"

#include "core/prefetch.h"
#include "load/actor.h"
#include "load/clock.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

enum {
    PHASES = 16, // actors update in this many groups, spread over the tick, as real players would
    JOINS_A_SECOND = 2000,
    SLOWEST_FRAME_RATE = 60,
};
static const double LEAVING_SECONDS = 2;

typedef struct crew crew;
typedef void errand(crew *self, void *argument);

// A thread and its actors. Of all the actors, spectators first, it has every `threads`th from its own
// `index`.
struct crew {
    pthread_t thread;
    int64_t index;
    TBX_ARRAY(tbx_actor) actors;
    double busy_until_collected, stop_at;
    tbx_troupe troupe;

    errand *_Atomic errand;
    void *argument;
    pthread_mutex_t lock;
    pthread_cond_t done;
};

struct tbx_swarm {
    const tbx_plan *plan;
    TBX_ARRAY(crew *) crews;
    int64_t players;
    double collected_at;
};

static void run_errand(crew *self) {
    errand *task = atomic_load(&self->errand);
    if (!task) return;
    task(self, self->argument);
    pthread_mutex_lock(&self->lock);
    atomic_store(&self->errand, NULL);
    pthread_cond_signal(&self->done);
    pthread_mutex_unlock(&self->lock);
}

// One thread at a time, so the argument needs no lock.
static void ask_each(tbx_swarm *swarm, errand *task, void *argument) {
    TBX_EACH (crew *, each, &swarm->crews) {
        crew *asked = *each;
        pthread_mutex_lock(&asked->lock);
        asked->argument = argument;
        atomic_store(&asked->errand, task);
        while (atomic_load(&asked->errand)) pthread_cond_wait(&asked->done, &asked->lock);
        pthread_mutex_unlock(&asked->lock);
    }
}

static bool has_finished(const crew *self, double now) {
    if (self->stop_at == 0) return false;
    TBX_EACH (tbx_actor, actor, &self->actors)
        if (actor->client) return now > self->stop_at;
    return true;
}

// Each actor passes along a line: first its own bytes are fetched, then its client's level by level, then it
// runs.
static void update_group(crew *self, size_t phase, double now) {
    const size_t length = TBX_PREFETCH_LEVELS + 1;
    for (size_t newest = phase; newest < self->actors.count + length * PHASES; newest += PHASES) {
        for (size_t place = 0; place <= length && place * PHASES <= newest; place++) {
            if (newest - place * PHASES >= self->actors.count) continue;
            tbx_actor *actor = &self->actors.items[newest - place * PHASES];
            if (place == 0)
                tbx_prefetch(actor, sizeof *actor);
            else if (place == length)
                tbx_actor_update(actor, &self->troupe, now);
            else if (actor->client)
                tbx_client_prefetch(actor->client, (int)place - 1);
        }
    }
}

static void *drive(void *context) {
    crew *self = context;
    tbx_troupe *troupe = &self->troupe;
    double now = tbx_steady_seconds(), due = now;
    for (size_t phase = 0; !has_finished(self, now); phase = (phase + 1) % PHASES) {
        update_group(self, phase, now);
        if (troupe->dialler) tbx_dialler_service(troupe->dialler);
        run_errand(self);

        double frame = 1.0 / troupe->fastest_tick_rate;
        due += frame / PHASES;
        tbx_nap(due - tbx_steady_seconds());
        now = tbx_steady_seconds();
        // More than a frame behind, it gives the time up, as a slow client would.
        if (now - due <= frame) continue;
        troupe->tally.seconds_behind += now - due;
        due = now;
    }
    TBX_EACH (tbx_actor, actor, &self->actors) tbx_client_free(actor->client);
    return NULL;
}

static void free_crew(crew *self) {
    tbx_dialler_free(self->troupe.dialler);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->done);
    free(self->actors.items);
    free(self);
}

// Signals are for the main thread, whose wait they cut short.
static bool start_thread(crew *self, tbx_error *error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&self->thread, NULL, drive, self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure || TBX_FAIL(error, "could not start a thread: %s", strerror(failure));
}

static bool add_crew(tbx_swarm *swarm, tbx_error *error) {
    const tbx_plan *plan = swarm->plan;
    crew *self = tbx_alloc(1, sizeof *self);
    self->index = (int64_t)swarm->crews.count;
    self->troupe.plan = plan;
    self->troupe.fastest_tick_rate = SLOWEST_FRAME_RATE;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->done, NULL);
    bool ready = !plan->websocket.url || (self->troupe.dialler = tbx_dialler_open(&plan->websocket, error));
    if (!ready || !start_thread(self, error)) {
        free_crew(self);
        return false;
    }
    TBX_PUSH(&swarm->crews, self);
    return true;
}

tbx_swarm *tbx_swarm_start(const tbx_plan *plan, tbx_error *error) {
    tbx_swarm *swarm = tbx_alloc(1, sizeof *swarm);
    swarm->plan = plan;
    swarm->collected_at = tbx_steady_seconds();
    while ((int64_t)swarm->crews.count < plan->threads) {
        if (add_crew(swarm, error)) continue;
        tbx_swarm_stop(swarm);
        return NULL;
    }
    return swarm;
}

typedef struct {
    int64_t players, newcomers;
    double start, seconds; // of the newcomers' joins, which the spectators' follow
} filling;

static double join_time(const tbx_actor *actor, const filling *order) {
    if (actor->is_spectator) return order->start + order->seconds + (double)actor->number / JOINS_A_SECOND;
    int64_t place = actor->number - (order->players - order->newcomers);
    // Of those that were there before, the ones that failed come back.
    if (place < 0) return order->start + (double)actor->number / JOINS_A_SECOND;
    return order->start + order->seconds * (double)place / (double)order->newcomers;
}

static void fill(crew *self, void *argument) {
    const filling *order = argument;
    const tbx_plan *plan = self->troupe.plan;
    for (int64_t place = self->index + (int64_t)self->actors.count * plan->threads;
         place < plan->spectators + order->players; place += plan->threads) {
        bool watches = place < plan->spectators;
        TBX_PUSH(&self->actors,
                 tbx_actor_of(plan, (int)(watches ? place : place - plan->spectators), watches));
    }
    TBX_EACH (tbx_actor, actor, &self->actors)
        if (actor->is_spectator || actor->number < order->players)
            tbx_actor_call(actor, join_time(actor, order));
}

double tbx_swarm_fill(tbx_swarm *swarm, int64_t players) {
    filling order = {players, players - swarm->players, tbx_steady_seconds()};
    order.seconds = fmax(swarm->plan->ramp_seconds, (double)order.newcomers / JOINS_A_SECOND);
    ask_each(swarm, fill, &order);
    swarm->players = players;
    return order.seconds + (double)(players - order.newcomers + swarm->plan->spectators) / JOINS_A_SECOND;
}

static void set_churning(crew *self, void *allowed) {
    self->troupe.churning = *(bool *)allowed;
}

void tbx_swarm_allow_churn(tbx_swarm *swarm, bool allowed) {
    ask_each(swarm, set_churning, &allowed);
}

typedef struct {
    tbx_tally *tally;
    tbx_census *census;
} collection;

static void hand_over(crew *self, void *argument) {
    const collection *all = argument;
    tbx_tally *own = &self->troupe.tally;
    double busy = tbx_seconds_on(CLOCK_THREAD_CPUTIME_ID);
    own->seconds_busy = busy - self->busy_until_collected;
    self->busy_until_collected = busy;
    tbx_tally_add_thread(all->tally, own);
    memset(own, 0, sizeof *own);
    TBX_EACH (tbx_actor, actor, &self->actors) tbx_actor_count(actor, all->census);
}

void tbx_swarm_collect(tbx_swarm *swarm, tbx_tally *tally, tbx_census *census) {
    memset(tally, 0, sizeof *tally);
    *census = (tbx_census){0};
    ask_each(swarm, hand_over, &(collection){tally, census});
    double now = tbx_steady_seconds();
    tally->seconds = now - swarm->collected_at;
    swarm->collected_at = now;
}

static void dismiss_all(crew *self, void *unused) {
    (void)unused;
    TBX_EACH (tbx_actor, actor, &self->actors) tbx_actor_dismiss(actor);
}

void tbx_swarm_empty(tbx_swarm *swarm) {
    ask_each(swarm, dismiss_all, NULL);
    swarm->players = 0;
}

static void wind_down(crew *self, void *unused) {
    dismiss_all(self, unused);
    self->stop_at = tbx_steady_seconds() + LEAVING_SECONDS;
}

void tbx_swarm_stop(tbx_swarm *swarm) {
    ask_each(swarm, wind_down, NULL);
    TBX_EACH (crew *, each, &swarm->crews) pthread_join((*each)->thread, NULL);
    TBX_EACH (crew *, each, &swarm->crews) free_crew(*each);
    free(swarm->crews.items);
    free(swarm);
}
