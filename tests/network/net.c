// Runs a server and its clients in one process, over simulated links.
#include "net.h"

#include "native/sealed.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

const tbx_network_conditions bad_network = {
    0.150, 0.030, 0.10, .burst = 2, .duplication = 0.01, .reordering = 0.01};

struct net_pipe {
    tbx_link link; // first, so that a tbx_link pointer casts to this
    peer *peer;
    tbx_connection *connection;
    bool severed;
    TBX_ARRAY(tbx_arrival) down; // owns their bytes
    size_t taken, backlog;
};

void net_fail(const net *self, const char *condition, const char *file, int line) {
    print_error("seed %llu, at %.3f s: %s\n", (unsigned long long)self->seed, self->now, condition);
    _fail(file, line);
    abort();
}

static tbx_span copy_of(peer *self, tbx_span message, int garbled) {
    uint8_t *bytes = tbx_clone(message.data, message.size);
    if (garbled == 0 || tbx_random_between(&self->random, 1, 1000) > garbled)
        return (tbx_span){bytes, message.size};
    // Mostly small changes, so that the message often still parses.
    for (int64_t changes = tbx_random_between(&self->random, 1, 3); changes > 0; changes--) {
        uint8_t *byte = &bytes[tbx_random_between(&self->random, 0, (int64_t)message.size - 1)];
        *byte ^= (uint8_t)(1U << tbx_random_between(&self->random, 0, 7));
    }
    return (tbx_span){bytes, message.size};
}

static void send_down(tbx_link *link, tbx_channel channel, tbx_span message) {
    net_pipe *pipe = (net_pipe *)link;
    if (channel == TBX_CHANNEL_CONTROL) pipe->backlog += message.size;
    if (pipe->peer->on_sent) pipe->peer->on_sent(pipe->peer, channel, message);
    if (pipe->severed) return;
    if (channel == TBX_CHANNEL_STREAM && message.size > pipe->peer->largest_packet)
        pipe->peer->largest_packet = message.size;
    TBX_PUSH(&pipe->down, (tbx_arrival){TBX_ARRIVAL_MESSAGE, channel,
                                        copy_of(pipe->peer, message, pipe->peer->garbled_down)});
}

static size_t backlog_of(tbx_link *link) {
    return ((net_pipe *)link)->backlog;
}

static void close_from_server(tbx_link *link) {
    net_pipe *pipe = (net_pipe *)link;
    pipe->connection = NULL;
    TBX_PUSH(&pipe->down, (tbx_arrival){TBX_ARRIVAL_UNLINKED});
}

static double peer_clock(tbx_transport *transport) {
    const peer *self = (peer *)transport;
    return 1000 + self->net->now * self->clock_rate;
}

static void open_pipe(tbx_transport *transport) {
    peer *self = (peer *)transport;
    net_pipe *pipe = self->pipe = tbx_clone(
        &(net_pipe){{send_down, backlog_of, close_from_server, .is_reliable = self->net->reliable}, self},
        sizeof *pipe);
    TBX_PUSH(&self->net->pipes, pipe);
    TBX_PUSH(&pipe->down, (tbx_arrival){TBX_ARRIVAL_LINKED});
    pipe->connection = tbx_server_accept(self->net->server, &pipe->link);
}

static void close_pipe(tbx_transport *transport, bool tell_server) {
    peer *self = (peer *)transport;
    net_pipe *pipe = self->pipe;
    if (!pipe) return;
    if (tell_server && pipe->connection && !pipe->severed) {
        tbx_server_remove_connection(self->net->server, pipe->connection, true);
        pipe->connection = NULL;
    }
    pipe->severed = true;
}

static void send_up(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    peer *self = (peer *)transport;
    check(self->net, channel < TBX_CHANNEL_COUNT && message.size <= TBX_MAX_PACKET + TBX_SEAL_OVERHEAD);
    if (!self->pipe->connection || self->pipe->severed) return;
    tbx_span copy = copy_of(self, message, self->garbled_up);
    tbx_server_receive(self->net->server, self->pipe->connection, copy);
    free((void *)copy.data);
}

static void empty(net_pipe *pipe) {
    TBX_EACH (tbx_arrival, arrival, &pipe->down) free((void *)arrival->bytes.data);
    pipe->down.count = pipe->taken = 0;
}

static bool receive(tbx_transport *transport, tbx_arrival *arrival) {
    net_pipe *pipe = ((peer *)transport)->pipe;
    if (pipe->severed || pipe->taken == pipe->down.count) {
        empty(pipe);
        return false;
    }
    *arrival = pipe->down.items[pipe->taken++];
    if (arrival->channel == TBX_CHANNEL_CONTROL) pipe->backlog -= arrival->bytes.size;
    return true;
}

static void do_nothing(tbx_transport *transport __attribute__((unused))) {
}

static void fill_random(void *context, void *bytes, size_t size) {
    for (size_t index = 0; index < size; index++)
        ((uint8_t *)bytes)[index] = (uint8_t)tbx_random_next(&((net *)context)->random);
}

static int64_t clock_ms(void *context) {
    return (int64_t)(((net *)context)->now * 1000);
}

static int64_t clock_ns(void *context) {
    return clock_ms(context) * 1000000 + ((net *)context)->worked_ns;
}

static void write_log(void *context, tbx_log_topic topic, const char *match, const char *text) {
    if (strcmp(text, "opened") == 0) ((net *)context)->worked_ns += ((net *)context)->opening_ns;
    if (strncmp(text, "print: work ", 12) == 0)
        ((net *)context)->worked_ns += 1000 * strtol(text + 12, NULL, 10);
    if (getenv("TICKBOX_TEST_LOG") || topic == TBX_LOG_ERROR)
        print_message("%.3f %s %s\n", ((net *)context)->now, match ? match : "", text);
}

net *net_open(const char *game, uint64_t seed, int64_t first_tick) {
    char folder[1024];
    bool is_text = strchr(game, ' ') != NULL;
    if (is_text) scratch_write("game/game.lua", game);
    snprintf(folder, sizeof folder, "%s/%s", is_text ? scratch_folder() : TBX_BUNDLED_GAMES,
             is_text ? "game" : game);
    tbx_game loaded;
    tbx_error error;
    if (!tbx_game_load(folder, &loaded, &error)) fail_msg("%s", error.text);

    net *self = tbx_clone(&(net){seed, {seed}, .tick_rate = tbx_tick_rate(&loaded)}, sizeof *self);
    tbx_platform platform = {fill_random, clock_ns, clock_ms, write_log, .context = self};
    self->hub = tbx_hub_new(&loaded, &(tbx_hub_options){1, .first_tick = first_tick,
                                                        .key = tbx_key_pair_from((uint8_t[TBX_KEY_SIZE]){1}),
                                                        .limits = TBX_DEFAULT_LIMITS, .platform = platform});
    self->server = tbx_server_new(self->hub, 0);
    return self;
}

void net_close(net *self) {
    TBX_EACH (peer *, each, &self->peers) tbx_client_free((*each)->client);
    tbx_server_free(self->server);
    tbx_hub_free(self->hub);
    TBX_EACH (peer *, each, &self->peers) free(*each);
    TBX_EACH (net_pipe *, pipe, &self->pipes) {
        empty(*pipe);
        free((*pipe)->down.items);
        free(*pipe);
    }
    free(self->peers.items);
    free(self->pipes.items);
    free(self);
}

peer *net_join(net *self, const tbx_client_options *options, tbx_network_conditions faults) {
    peer fresh = {{peer_clock, open_pipe, close_pipe, send_up, receive, do_nothing, do_nothing},
                  self,
                  .frame_rate = 60,
                  .clock_rate = 1};
    peer *joiner = tbx_clone(&fresh, sizeof fresh);
    joiner->random.state = tbx_random_next(&self->random);
    joiner->next_frame = self->now + (double)tbx_random_between(&self->random, 1, 16666) / 1e6;
    joiner->is_simulated =
        tbx_network_simulator_wrap(&joiner->transport, faults, tbx_random_next(&self->random));
    joiner->faults = tbx_network_conditions_of(joiner->is_simulated);
    tbx_transport *transport = joiner->is_simulated;
    if (self->sealed) transport = tbx_sealed_over(transport, &(tbx_sealed_options){NULL, fill_random, self});
    joiner->client = tbx_client_over(transport, options ? options : &(tbx_client_options){0});
    TBX_PUSH(&self->peers, joiner);
    return joiner;
}

static void run_frames(net *self, peer *player, double until) {
    for (; player->next_frame <= until; player->next_frame += 1 / player->frame_rate) {
        self->now = player->next_frame;
        if (player->before_frame) player->before_frame(player);
        tbx_client_update(player->client);
        if (player->after_frame) player->after_frame(player);
    }
}

// Clients interact only through the server, so between two ticks each can run on its own.
void net_run(net *self, double seconds) {
    for (double end = self->now + seconds; self->now < end;) {
        double until = self->next_tick < end ? self->next_tick : end;
        TBX_EACH (peer *, each, &self->peers) {
            run_frames(self, *each, until);
            self->now = until;
            if (tbx_client_status((*each)->client) != TBX_CLOSED)
                (*each)->is_simulated->flush((*each)->is_simulated);
        }
        self->now = until;
        if (until < self->next_tick) continue;
        tbx_server_tick(self->server);
        if (self->after_tick) self->after_tick(self);
        self->next_tick += 1 / self->tick_rate;
    }
}

static bool is_playing(const peer *self) {
    return tbx_client_status(self->client) == TBX_CONNECTED &&
           tbx_client_match(self->client)->state == TBX_STATE_PLAYING;
}

void net_settle(net *self) {
    TBX_EACH (peer *, each, &self->peers) check_until(self, is_playing(*each), 30);
    net_run(self, 1);
}

void net_change_port(peer *self) {
    self->pipe->severed = true;
}

void roam(peer *self) {
    if (self->net->now < self->next_turn) return;
    self->next_turn = self->net->now + (double)tbx_random_between(&self->random, 250, 750) / 1000;
    int64_t way = tbx_random_between(&self->random, 0, 7);
    way += way >= 4; // never standing still
    int64_t x = way % 3 - 1, y = way / 3 - 1;
    tbx_client_move(self->client, (double)x, (double)y);
    const char *button;
    for (size_t index = 0; (button = tbx_client_button_name(self->client, index)); index++)
        tbx_client_button(self->client, button, tbx_random_next(&self->random) & 1);
}

tbx_room *net_room(const net *self) {
    check(self, self->server->rooms.count > 0);
    return self->server->rooms.items[0];
}

const tbx_seat *seat_of(const peer *self) {
    check(self->net, self->pipe->connection && self->pipe->connection->seat);
    return self->pipe->connection->seat;
}

tbx_entity *true_entity(const net *self, const char *name) {
    TBX_EACH (tbx_entity, entity, &net_room(self)->match->world.entities)
        if (entity->name && strcmp(entity->name, name) == 0) return entity;
    net_fail(self, name, __FILE__, __LINE__);
}

const tbx_entity *true_player(const peer *self) {
    return tbx_player_entity(seat_of(self)->room->match, seat_of(self)->player);
}

const tbx_entity_info *drawn_player(const peer *self) {
    const tbx_match_info *match = tbx_client_match(self->client);
    const tbx_entity_info *own = match ? tbx_client_find(self->client, match->you) : NULL;
    check(self->net, own != NULL);
    return own;
}

const tbx_entity_info *drawn_entity(const peer *self, const char *name) {
    const tbx_entity_info *entity;
    for (size_t index = 0; (entity = tbx_client_entity(self->client, index)); index++)
        if (strcmp(entity->name, name) == 0) return entity;
    return NULL;
}

const tbx_stats *stats_of(const peer *self) {
    return tbx_client_stats(self->client);
}
