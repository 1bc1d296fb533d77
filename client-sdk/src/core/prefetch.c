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

// All but the texts, and the margins' samples.
static void prefetch_itself(const tbx_client *client) {
    tbx_prefetch_between(client, client->reason);
    tbx_prefetch_between(&client->started_at, &client->delay);
    tbx_prefetch_between(&client->delay.count, &client->pilot.margin);
    tbx_prefetch_between(&client->pilot.margin.count, &client->view.entities);
}

static void prefetch_next_sample(const tbx_margin *margin) {
    tbx_prefetch(&margin->samples[margin->count % TBX_MARGIN_SAMPLES], sizeof *margin->samples);
}

static void prefetch_parts(const tbx_client *client) {
    const tbx_predictor *predictor = &client->predictor;
    prefetch_next_sample(&client->delay);
    prefetch_next_sample(&client->pilot.margin);
    PREFETCH_RING(client->pilot.log, client->pilot.arrived);
    PREFETCH_RING(client->pilot.log, client->pilot.newest + 1);
    PREFETCH_RING(predictor->history, client->mirror.tick + 1);
    PREFETCH_RING(predictor->history, predictor->tick + 1);
    PREFETCH_ARRAY(predictor->forecasts);
    PREFETCH_ARRAY(client->mirror.tracks);
    tbx_prefetch(client->mirror.own, sizeof *client->mirror.own);
    tbx_prefetch(client->stage, sizeof *client->stage);
    tbx_prefetch(predictor->scene.found.items, 1);
    tbx_prefetch(predictor->scene.nearby.items, 1);
}

void tbx_client_prefetch(const tbx_client *client, int level) {
    if (level == 0) {
        prefetch_itself(client);
        return;
    }
    tbx_transport_prefetch(client->transport, level - 1);
    if (!client->streaming || !client->mirror.own) return;
    const tbx_grid *walls = &client->stage->walls.grid;
    if (level == 1) prefetch_parts(client);
    if (level == 2) {
        tbx_prefetch(client->mirror.own->traits, sizeof(tbx_traits));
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
