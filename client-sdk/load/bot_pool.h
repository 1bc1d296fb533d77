// The pool of threads that run the bots. Threads share no state: each runs the main thread's tasks between
// two updates.
#ifndef TBX_LOAD_BOT_POOL_H
#define TBX_LOAD_BOT_POOL_H

#include "load/plan.h"

typedef struct tbx_bot_pool tbx_bot_pool;

tbx_bot_pool *tbx_bot_pool_start(const tbx_plan *plan, tbx_error *error);

// Raises the number of players to `players` over the plan's ramp, and then adds the spectators. Returns the
// seconds until the last one asks to join.
double tbx_bot_pool_fill(tbx_bot_pool *pool, int64_t players);
void tbx_bot_pool_empty(tbx_bot_pool *pool);
void tbx_bot_pool_allow_churn(tbx_bot_pool *pool, bool allowed);

// Gets the counters since the last call, and the current population.
void tbx_bot_pool_collect(tbx_bot_pool *pool, tbx_counters *counters, tbx_population *population);

// Makes every bot leave, and frees the pool.
void tbx_bot_pool_stop(tbx_bot_pool *pool);

#endif
