// Creating and updating a client, and the calls that a game makes on it.
#include "core/client.h"

#include "core/network_simulator.h"
#include "motion/steer.h"

#include <string.h>

static const double DEFAULT_TIMEOUT = 5, LEAVING_PATIENCE = 1;

static bool is_sendable(tbx_data data) {
    if (data.size == 0) return true;
    if (!data.bytes || data.size > TBX_MAX_CLIENT_DATA) return false;
    tbx_reader reader = tbx_reader_of((tbx_span){data.bytes, data.size});
    tbx_read_packed(&reader, 1);
    return tbx_reader_done(&reader);
}

static bool read_resume_text(const char *text, tbx_control *join, uint8_t key[TBX_RESUME_KEY_SIZE]) {
    const char *dot = strrchr(text, '.');
    size_t digits = 2 * (size_t)TBX_RESUME_KEY_SIZE;
    if (!dot || strlen(dot + 1) != digits || strspn(dot + 1, "0123456789abcdef") != digits) return false;
    for (size_t index = 0; index < TBX_RESUME_KEY_SIZE; index++)
        key[index] = (uint8_t)strtoul((char[]){dot[1 + 2 * index], dot[2 + 2 * index], 0}, NULL, 16);
    *join = (tbx_control){TBX_MSG_JOIN,
                          .version = join->version,
                          .simulation = join->simulation,
                          .fresh = true,
                          .match = {(const uint8_t *)text, (size_t)(dot - text)},
                          .resume = {key, TBX_RESUME_KEY_SIZE}};
    return true;
}

static bool prepare_greeting(tbx_client *client, const tbx_client_options *options) {
    tbx_control greeting = {options->list ? TBX_MSG_LIST : TBX_MSG_JOIN,
                            .simulation = TBX_SIMULATION_VERSION,
                            .version = TBX_PROTOCOL_VERSION,
                            .create = options->create,
                            .spectate = options->spectate,
                            .name = tbx_span_of(options->name),
                            .match = tbx_span_of(options->match),
                            .token = tbx_span_of(options->list ? NULL : options->token),
                            .options = {options->options.bytes, options->options.size}};
    uint8_t key[TBX_RESUME_KEY_SIZE];
    bool resumes = options->resume && options->resume[0] && !options->list;
    if (resumes && !read_resume_text(options->resume, &greeting, key)) {
        tbx_connection_close(client, "cannot_resume", "that is not a resume key");
    } else if (!is_sendable(options->options)) {
        tbx_connection_close(client, "bad_request", "join options are one msgpack value of at most %d bytes",
                             TBX_MAX_CLIENT_DATA);
    } else if (greeting.name.size > TBX_MAX_NAME) {
        tbx_connection_close(client, "bad_request", "a name is at most %d bytes", TBX_MAX_NAME);
    } else if (greeting.token.size > TBX_MAX_TOKEN) {
        tbx_connection_close(client, "bad_request", "a token is at most %d bytes", TBX_MAX_TOKEN);
    } else if (greeting.match.size > TBX_MAX_NAME) {
        tbx_connection_close(client, "no_such_match", "no such match: none has that code");
    } else {
        uint8_t buffer[TBX_MAX_PACKET];
        tbx_writer writer = TBX_WRITER(buffer);
        tbx_write_control(&writer, &greeting);
        tbx_bytes_assign(&client->greeting, buffer, writer.size);
    }
    return client->status != TBX_CLOSED;
}

static double within(double value, double most) {
    return value > 0 ? (value < most ? value : most) : 0;
}

void tbx_client_impair(tbx_client *client, double latency_ms, double jitter_ms, double loss_percent) {
    tbx_network_conditions faults = {within(latency_ms, 1e4) / 1000, within(jitter_ms, 1e4) / 1000,
                                     within(loss_percent, 100) / 100, .burst = 2};
    if (client->is_simulated) {
        *tbx_network_conditions_of(client->transport) = faults;
    } else if (faults.latency > 0 || faults.jitter > 0 || faults.loss > 0) {
        client->transport = tbx_network_simulator_wrap(
            client->transport, faults, (uint64_t)(client->started_at * 1e6) ^ (uintptr_t)client);
        client->is_simulated = true;
    }
}

tbx_client *tbx_client_over(tbx_transport *transport, const tbx_client_options *options) {
    tbx_client *client = tbx_alloc(1, sizeof *client);
    client->transport = transport;
    client->started_at = transport->now(transport);
    client->address = tbx_clone_text(options->address ? options->address : "the server");
    client->timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT;
    client->listing = options->list;
    tbx_client_impair(client, options->latency_ms, options->jitter_ms, options->loss_percent);
    if (prepare_greeting(client, options)) tbx_connection_open(client);
    return client;
}

void tbx_client_leave(tbx_client *client) {
    if (client->leaving || client->status == TBX_CLOSED) return;
    client->leaving = true;
    client->give_up_at = client->now + LEAVING_PATIENCE + client->stats.round_trip_ms / 1000;
    if (!tbx_connection_send(client, &(tbx_control){TBX_MSG_LEAVE}))
        tbx_connection_close(client, "left", "left the match");
}

void tbx_client_suspend(tbx_client *client) {
    if (client->leaving || client->status == TBX_CLOSED) return;
    client->transport->close(client->transport, false);
    tbx_connection_close(client, "suspended", "closed, and the seat is kept for a while");
}

const char *tbx_client_resume_key(const tbx_client *client) {
    return client->resume_text;
}

void tbx_client_free(tbx_client *client) {
    if (!client) return;
    tbx_connection_close(client, "left", "left the match");
    client->transport->free(client->transport);
    tbx_client_world_reset(&client->world, NULL);
    tbx_input_clock_free(&client->input_clock);
    tbx_predictor_free(&client->predictor);
    tbx_level_setup_free(client->setup);
    tbx_level_setup_free(client->next_setup);
    free(client->address);
    free(client->greeting.items);
    free(client->resume_key.items);
    free(client->ticket.items);
    TBX_EACH (tbx_event_run, run, &client->early_events) free(run->packed.items);
    free(client->early_events.items);
    free(client->events.items);
    free(client->listings.items);
    free(client->view.entities.items);
    free(client->view.players.items);
    free(client->view.states.items);
    tbx_riders_free(&client->view.riders);
    free(client);
}

tbx_status tbx_client_update(tbx_client *client) {
    client->events.count = 0;
    if (client->status == TBX_CLOSED) return TBX_CLOSED;
    double elapsed = client->transport->now(client->transport) - client->started_at - client->now;
    if (elapsed < 0) elapsed = 0;
    client->now += elapsed;
    // Time that the game spent without updating does not count as silence from the server.
    if (!client->streaming && elapsed > 1) client->heard_at += elapsed - 1;
    client->view.entities_fresh = client->view.players_fresh = false;

    tbx_connection_receive(client);
    tbx_connection_watch(client);
    tbx_stream_advance(client, elapsed);
    if (client->status != TBX_CLOSED) client->transport->flush(client->transport);

    TBX_EACH (tbx_held_event, event, &client->events) {
        event->info.name = event->name;
        event->info.data.bytes = event->data;
    }
    return client->status;
}

tbx_status tbx_client_status(const tbx_client *client) {
    return client->status;
}
const char *tbx_client_reason(const tbx_client *client) {
    return client->reason;
}
const char *tbx_client_reason_code(const tbx_client *client) {
    return client->reason_code;
}
const char *tbx_client_notice(const tbx_client *client) {
    return client->notice;
}
const char *tbx_client_notice_code(const tbx_client *client) {
    return client->notice_code;
}

const char *tbx_client_misprediction(const tbx_client *client) {
    return client->misprediction;
}
const char *tbx_client_controller_error(const tbx_client *client) {
    return client->predictor.controller_error;
}

void tbx_client_move(tbx_client *client, double x, double y) {
    tbx_pack_stick(x, y, &client->input_clock.held.move_x, &client->input_clock.held.move_y);
}

void tbx_client_aim(tbx_client *client, double x, double y) {
    tbx_pack_stick(x, y, &client->input_clock.held.aim_x, &client->input_clock.held.aim_y);
}

bool tbx_client_button(tbx_client *client, const char *name, bool down) {
    const char *known;
    for (size_t index = 0; name && (known = tbx_client_button_name(client, index)); index++) {
        if (strcmp(known, name) != 0) continue;
        uint32_t bit = 1U << index, *held = &client->input_clock.held.buttons;
        if (down) client->input_clock.presses |= bit & ~*held;
        *held = down ? *held | bit : *held & ~bit;
        return true;
    }
    return false;
}

static bool ask(tbx_client *client, const tbx_control *request) {
    if (client->status != TBX_CONNECTED || client->leaving) return false;
    return (client->setup->you || request->type == TBX_MSG_FOLLOW) && tbx_connection_send(client, request);
}

bool tbx_client_pause(tbx_client *client, bool paused) {
    return ask(client, &(tbx_control){TBX_MSG_PAUSE, .on = paused});
}
bool tbx_client_ready(tbx_client *client, bool ready) {
    return ask(client, &(tbx_control){TBX_MSG_READY, .on = ready});
}
bool tbx_client_follow(tbx_client *client, uint32_t player) {
    return ask(client, &(tbx_control){TBX_MSG_FOLLOW, .id = player});
}

bool tbx_client_send(tbx_client *client, const char *name, tbx_data data) {
    tbx_control message = {TBX_MSG_MESSAGE, .name = tbx_span_of(name), .data = {data.bytes, data.size}};
    return message.name.size > 0 && message.name.size <= TBX_MAX_NAME && is_sendable(data) &&
           ask(client, &message);
}
