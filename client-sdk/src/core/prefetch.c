#include "core/prefetch.h"

#include "core/client.h"

enum { MOST_BYTES = 512 }; // of an array

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PREFETCH_ARRAY(array) prefetch_some((array).items, (array).count * sizeof *(array).items)
#define PREFETCH_RING(ring, tick) \
    tbx_prefetch(&(ring).items[(size_t)(tick) % (ring).count], sizeof *(ring).items)
// NOLINTEND(bugprone-macro-parentheses)

static void prefetch_some(const void *items, size_t size) {
    tbx_prefetch(items, size < MOST_BYTES ? size : MOST_BYTES);
}

// Prefetches the client struct, except for its strings and the jitter estimators' samples.
static void prefetch_itself(const tbx_client *client) {
    tbx_prefetch_between(client, client->reason);
    tbx_prefetch_between(&client->started_at, &client->delay);
    tbx_prefetch_between(&client->delay.count, &client->input_clock.jitter);
    tbx_prefetch_between(&client->input_clock.jitter.count, &client->view.entities);
}

static void prefetch_next_sample(const tbx_jitter_estimator *jitter) {
    tbx_prefetch(&jitter->samples[jitter->count % TBX_JITTER_SAMPLES], sizeof *jitter->samples);
}

static void prefetch_parts(const tbx_client *client) {
    const tbx_predictor *predictor = &client->predictor;
    prefetch_next_sample(&client->delay);
    prefetch_next_sample(&client->input_clock.jitter);
    PREFETCH_RING(client->input_clock.log, client->input_clock.arrived);
    PREFETCH_RING(client->input_clock.log, client->input_clock.newest + 1);
    PREFETCH_RING(predictor->history, client->world.tick + 1);
    PREFETCH_RING(predictor->history, predictor->tick + 1);
    PREFETCH_ARRAY(predictor->bodies);
    PREFETCH_ARRAY(client->world.entities);
    tbx_prefetch(client->world.own, sizeof *client->world.own);
    tbx_prefetch(client->setup, sizeof *client->setup);
    tbx_prefetch(predictor->scene.found.items, 1);
    tbx_prefetch(predictor->scene.nearby.items, 1);
}

void tbx_client_prefetch(const tbx_client *client, int level) {
    if (level == 0) {
        prefetch_itself(client);
        return;
    }
    tbx_transport_prefetch(client->transport, level - 1);
    if (!client->streaming || !client->world.own) return;
    const tbx_grid *walls = &client->setup->walls.grid;
    if (level == 1) prefetch_parts(client);
    if (level == 2) {
        tbx_prefetch(client->world.own->fields, sizeof(tbx_fields));
        PREFETCH_ARRAY(walls->layers);
    }
    if (level == 3)
        TBX_EACH (const tbx_grid_layer, layer, &walls->layers) PREFETCH_ARRAY(layer->added);
}

void tbx_transport_prefetch(const tbx_transport *transport, int level) {
    if (level == 0)
        tbx_prefetch(transport, 4 * TBX_CACHE_LINE);
    else if (transport->prefetch)
        transport->prefetch(transport, level - 1);
}
