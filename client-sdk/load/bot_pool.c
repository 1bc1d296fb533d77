// Runs the bots on their threads, and passes tasks to those threads.
#include "load/bot_pool.h"

#include "core/prefetch.h"
#include "load/bot.h"
#include "load/clock.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

enum {
    PHASES = 16, // bots update in this many groups, spread over the tick, as real players would
    JOINS_A_SECOND = 2000,
    SLOWEST_FRAME_RATE = 60,
};
static const double LEAVING_SECONDS = 2;

typedef struct bot_thread bot_thread;
typedef void thread_task(bot_thread *self, void *argument);

// A thread and its bots. Bots are dealt to the threads in turn, spectators first.
struct bot_thread {
    pthread_t thread;
    int64_t index;
    TBX_ARRAY(tbx_load_bot) bots;
    double busy_until_collected, stop_at;
    tbx_bot_group group;

    thread_task *_Atomic thread_task;
    void *argument;
    pthread_mutex_t lock;
    pthread_cond_t done;
};

struct tbx_bot_pool {
    const tbx_plan *plan;
    TBX_ARRAY(bot_thread *) threads;
    int64_t players;
    double collected_at;
};

static void run_task(bot_thread *self) {
    thread_task *task = atomic_load(&self->thread_task);
    if (!task) return;
    task(self, self->argument);
    pthread_mutex_lock(&self->lock);
    atomic_store(&self->thread_task, NULL);
    pthread_cond_signal(&self->done);
    pthread_mutex_unlock(&self->lock);
}

// Runs the task on one thread at a time, so the argument needs no lock.
static void run_on_each(tbx_bot_pool *pool, thread_task *task, void *argument) {
    TBX_EACH (bot_thread *, each, &pool->threads) {
        bot_thread *asked = *each;
        pthread_mutex_lock(&asked->lock);
        asked->argument = argument;
        atomic_store(&asked->thread_task, task);
        while (atomic_load(&asked->thread_task)) pthread_cond_wait(&asked->done, &asked->lock);
        pthread_mutex_unlock(&asked->lock);
    }
}

static bool has_finished(const bot_thread *self, double now) {
    if (self->stop_at == 0) return false;
    TBX_EACH (tbx_load_bot, bot, &self->bots)
        if (bot->client) return now > self->stop_at;
    return true;
}

// A prefetch pipeline: each bot is prefetched, then its client level by level, and then it is updated.
static void update_phase(bot_thread *self, size_t phase, double now) {
    const size_t length = TBX_PREFETCH_LEVELS + 1;
    for (size_t newest = phase; newest < self->bots.count + length * PHASES; newest += PHASES) {
        for (size_t place = 0; place <= length && place * PHASES <= newest; place++) {
            if (newest - place * PHASES >= self->bots.count) continue;
            tbx_load_bot *bot = &self->bots.items[newest - place * PHASES];
            if (place == 0)
                tbx_prefetch(bot, sizeof *bot);
            else if (place == length)
                tbx_load_bot_update(bot, &self->group, now);
            else if (bot->client)
                tbx_client_prefetch(bot->client, (int)place - 1);
        }
    }
}

static void *thread_main(void *context) {
    bot_thread *self = context;
    tbx_bot_group *group = &self->group;
    double now = tbx_steady_seconds(), due = now;
    for (size_t phase = 0; !has_finished(self, now); phase = (phase + 1) % PHASES) {
        update_phase(self, phase, now);
        if (group->websockets) tbx_websocket_context_service(group->websockets);
        run_task(self);

        double frame = 1.0 / group->fastest_tick_rate;
        due += frame / PHASES;
        tbx_sleep_seconds(due - tbx_steady_seconds());
        now = tbx_steady_seconds();
        // When more than a frame behind, skip the lost time, as a slow client would.
        if (now - due <= frame) continue;
        group->counters.seconds_behind += now - due;
        due = now;
    }
    TBX_EACH (tbx_load_bot, bot, &self->bots) tbx_client_free(bot->client);
    return NULL;
}

static void free_thread(bot_thread *self) {
    tbx_websocket_context_free(self->group.websockets);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->done);
    free(self->bots.items);
    free(self);
}

// Signals are blocked in the new thread, so that they interrupt the main thread's sleep.
static bool start_thread(bot_thread *self, tbx_error *error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&self->thread, NULL, thread_main, self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure || TBX_FAIL(error, "could not start a thread: %s", strerror(failure));
}

static bool add_thread(tbx_bot_pool *pool, tbx_error *error) {
    const tbx_plan *plan = pool->plan;
    bot_thread *self = tbx_alloc(1, sizeof *self);
    self->index = (int64_t)pool->threads.count;
    self->group.plan = plan;
    self->group.fastest_tick_rate = SLOWEST_FRAME_RATE;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->done, NULL);
    bool ready = !plan->websocket.url ||
                 (self->group.websockets = tbx_websocket_context_open(&plan->websocket, error));
    if (!ready || !start_thread(self, error)) {
        free_thread(self);
        return false;
    }
    TBX_PUSH(&pool->threads, self);
    return true;
}

tbx_bot_pool *tbx_bot_pool_start(const tbx_plan *plan, tbx_error *error) {
    tbx_bot_pool *pool = tbx_alloc(1, sizeof *pool);
    pool->plan = plan;
    pool->collected_at = tbx_steady_seconds();
    while ((int64_t)pool->threads.count < plan->threads) {
        if (add_thread(pool, error)) continue;
        tbx_bot_pool_stop(pool);
        return NULL;
    }
    return pool;
}

typedef struct {
    int64_t players, newcomers;
    double start, seconds; // when the new players join; the spectators follow them
} join_schedule;

static double join_time(const tbx_load_bot *bot, const join_schedule *order) {
    if (bot->is_spectator) return order->start + order->seconds + (double)bot->number / JOINS_A_SECOND;
    int64_t place = bot->number - (order->players - order->newcomers);
    // Existing bots that failed join again.
    if (place < 0) return order->start + (double)bot->number / JOINS_A_SECOND;
    return order->start + order->seconds * (double)place / (double)order->newcomers;
}

static void fill(bot_thread *self, void *argument) {
    const join_schedule *order = argument;
    const tbx_plan *plan = self->group.plan;
    for (int64_t place = self->index + (int64_t)self->bots.count * plan->threads;
         place < plan->spectators + order->players; place += plan->threads) {
        bool watches = place < plan->spectators;
        TBX_PUSH(&self->bots,
                 tbx_load_bot_of(plan, (int)(watches ? place : place - plan->spectators), watches));
    }
    TBX_EACH (tbx_load_bot, bot, &self->bots)
        if (bot->is_spectator || bot->number < order->players) tbx_load_bot_start(bot, join_time(bot, order));
}

double tbx_bot_pool_fill(tbx_bot_pool *pool, int64_t players) {
    join_schedule order = {players, players - pool->players, tbx_steady_seconds()};
    order.seconds = fmax(pool->plan->ramp_seconds, (double)order.newcomers / JOINS_A_SECOND);
    run_on_each(pool, fill, &order);
    pool->players = players;
    return order.seconds + (double)(players - order.newcomers + pool->plan->spectators) / JOINS_A_SECOND;
}

static void set_churning(bot_thread *self, void *allowed) {
    self->group.churning = *(bool *)allowed;
}

void tbx_bot_pool_allow_churn(tbx_bot_pool *pool, bool allowed) {
    run_on_each(pool, set_churning, &allowed);
}

typedef struct {
    tbx_counters *counters;
    tbx_population *population;
} collection;

static void collect_counters(bot_thread *self, void *argument) {
    const collection *all = argument;
    tbx_counters *own = &self->group.counters;
    double busy = tbx_seconds_on(CLOCK_THREAD_CPUTIME_ID);
    own->seconds_busy = busy - self->busy_until_collected;
    self->busy_until_collected = busy;
    tbx_counters_add_thread(all->counters, own);
    memset(own, 0, sizeof *own);
    TBX_EACH (tbx_load_bot, bot, &self->bots) tbx_load_bot_count(bot, all->population);
}

void tbx_bot_pool_collect(tbx_bot_pool *pool, tbx_counters *counters, tbx_population *population) {
    memset(counters, 0, sizeof *counters);
    *population = (tbx_population){0};
    run_on_each(pool, collect_counters, &(collection){counters, population});
    double now = tbx_steady_seconds();
    counters->seconds = now - pool->collected_at;
    pool->collected_at = now;
}

static void stop_bots(bot_thread *self, void *unused) {
    (void)unused;
    TBX_EACH (tbx_load_bot, bot, &self->bots) tbx_load_bot_stop(bot);
}

void tbx_bot_pool_empty(tbx_bot_pool *pool) {
    run_on_each(pool, stop_bots, NULL);
    pool->players = 0;
}

static void stop_thread(bot_thread *self, void *unused) {
    stop_bots(self, unused);
    self->stop_at = tbx_steady_seconds() + LEAVING_SECONDS;
}

void tbx_bot_pool_stop(tbx_bot_pool *pool) {
    run_on_each(pool, stop_thread, NULL);
    TBX_EACH (bot_thread *, each, &pool->threads) pthread_join((*each)->thread, NULL);
    TBX_EACH (bot_thread *, each, &pool->threads) free_thread(*each);
    free(pool->threads.items);
    free(pool);
}
