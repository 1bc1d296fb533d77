// A client's connection: joining, redirects, control messages, noticing a drop, and resuming.
#include "core/client.h"

#include <stdarg.h>
#include <stdio.h>

// In seconds. The first two grow with the round trip.
static const double DROPPED_AFTER = 1.5, REDIAL_AFTER = 1.25, LOADING_PATIENCE = 5, SERVER_PATIENCE = 5;
static const double RESTART_REDIAL = 0.1, RESTART_PATIENCE = 15;

enum { MAX_REDIRECTS = 4 };

void tbx_connection_open(tbx_client *client) {
    client->linked = client->streaming = false;
    client->heard_at = client->now;
    tbx_level_setup_free(client->next_setup);
    client->next_setup = NULL;
    client->transport->port = client->port;
    client->transport->open(client->transport);
}

void tbx_connection_close(tbx_client *client, const char *code, const char *format, ...) {
    if (client->status == TBX_CLOSED) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->reason, sizeof client->reason, format, arguments);
    va_end(arguments);
    tbx_span_copy(client->reason_code, sizeof client->reason_code, tbx_span_of(code));
    client->status = TBX_CLOSED;
    client->linked = client->streaming = false;
    client->transport->close(client->transport, true);
}

static void send_bytes(tbx_client *client, tbx_span message) {
    client->stats.bytes_sent += (int64_t)message.size;
    client->transport->send(client->transport, TBX_CHANNEL_CONTROL, message);
}

bool tbx_connection_send(tbx_client *client, const tbx_control *message) {
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_control(&writer, message);
    if (writer.overflowed || !client->linked) return false;
    send_bytes(client, tbx_written(&writer));
    return true;
}

// The old connection is dropped without a goodbye, which would give up the player's seat.
static void lose_connection(tbx_client *client, const char *code, const char *reason) {
    if (client->leaving) {
        tbx_connection_close(client, "left", "left the match");
    } else if (client->resume_key.count == 0 || client->grace == 0) {
        tbx_connection_close(client, code, "%s", reason);
    } else {
        client->ticket.count = 0;
        if (client->give_up_at == 0) client->give_up_at = client->now + SERVER_PATIENCE + client->grace;
        if (client->status == TBX_CONNECTED) client->status = TBX_RESUMING;
        client->transport->close(client->transport, false);
        tbx_connection_open(client);
    }
}

static void greet(tbx_client *client) {
    client->linked = true;
    if (client->ticket.count > 0)
        tbx_connection_send(client, &(tbx_control){TBX_MSG_JOIN, .version = TBX_PROTOCOL_VERSION,
                                                   .simulation = TBX_SIMULATION_VERSION,
                                                   .ticket = {client->ticket.items, client->ticket.count}});
    else if (client->resume_key.count == 0)
        send_bytes(client, (tbx_span){client->greeting.items, client->greeting.count});
    else
        tbx_connection_send(
            client, &(tbx_control){TBX_MSG_JOIN, .version = TBX_PROTOCOL_VERSION,
                                   .simulation = TBX_SIMULATION_VERSION, .match = tbx_span_of(client->code),
                                   .resume = {client->resume_key.items, client->resume_key.count}});
}

// Only the port changes, so a server cannot aim its clients at another host.
static bool take_redirect(tbx_client *client, const tbx_control *redirect) {
    if (redirect->port < 1 || redirect->port > UINT16_MAX || redirect->ticket.size != TBX_TICKET_SIZE)
        return false;
    if (client->leaving) {
        tbx_connection_close(client, "left", "left the match");
    } else if (++client->redirects > MAX_REDIRECTS) {
        tbx_connection_close(client, "bad_server", "the server sent the client on more than %d times",
                             MAX_REDIRECTS);
    } else {
        client->port = (uint16_t)redirect->port;
        tbx_bytes_assign(&client->ticket, redirect->ticket.data, redirect->ticket.size);
        client->transport->close(client->transport, true);
        tbx_connection_open(client);
    }
    return true;
}

static bool take_listings(tbx_client *client, const tbx_control *message) {
    tbx_reader reader = tbx_reader_of(message->items), labels = tbx_reader_of(message->labels);
    size_t labelled = message->labels.size ? tbx_read_array(&labels) / 2 : 0;
    for (size_t count = tbx_read_array(&reader); count > 0 && !reader.failed; count--) {
        tbx_held_listing listing = {0};
        int64_t numbers[5];
        size_t items = tbx_read_array(&reader);
        tbx_span_copy(listing.code, sizeof listing.code, tbx_read_string(&reader));
        tbx_read_ints(&reader, numbers, TBX_COUNT(numbers), INT32_MAX);
        if (items > 2) tbx_read_packed(&reader, items - 2);
        if (client->listings.count < labelled) {
            tbx_span_copy(listing.level, sizeof listing.level, tbx_read_string(&labels));
            tbx_span_copy(listing.title, sizeof listing.title, tbx_read_string(&labels));
        }
        listing.info = (tbx_listing){NULL,
                                     (tbx_match_phase)tbx_clamp(numbers[0], 0, TBX_GAME_OVER),
                                     (int32_t)numbers[1],
                                     (int32_t)numbers[2],
                                     (int32_t)numbers[3],
                                     (int32_t)numbers[4]};
        TBX_PUSH(&client->listings, listing);
    }
    TBX_EACH (tbx_held_listing, listing, &client->listings) {
        listing->info.code = listing->code;
        listing->info.level = listing->level;
        listing->info.title = listing->title;
    }
    if (!reader.failed) tbx_connection_close(client, "listed", "the server has listed its matches");
    return !reader.failed;
}

static void take_bye(tbx_client *client, const tbx_control *bye) {
    char code[sizeof client->reason_code], reason[sizeof client->reason];
    tbx_span_copy(code, sizeof code, bye->code);
    tbx_span_copy(reason, sizeof reason, bye->reason);
    // "replaced" can only be caused by this client's own earlier attempt, arriving late.
    if (tbx_span_is(bye->code, "timed_out") || tbx_span_is(bye->code, "replaced"))
        lose_connection(client, code, reason);
    else
        tbx_connection_close(client, code, "%s", reason);
}

static void take_welcome(tbx_client *client, const tbx_control *welcome) {
    tbx_span_copy(client->code, sizeof client->code, welcome->match);
    tbx_bytes_assign(&client->resume_key, welcome->resume.data, welcome->resume.size);
    int size = snprintf(client->resume_text, sizeof client->resume_text, "%s.", client->code);
    for (size_t index = 0; index < welcome->resume.size && index < TBX_RESUME_KEY_SIZE; index++)
        size += snprintf(client->resume_text + size, 3, "%02x", welcome->resume.data[index]);
    client->grace = (double)welcome->grace_ms / 1000;
    if (client->restarting_since != 0) client->notice[0] = client->notice_code[0] = 0;
    client->give_up_at = client->restarting_since = 0;
    client->redirects = 0;
    // After a crash, the server may give these events' numbers to others. It sends again any that still
    // stand.
    TBX_EACH (tbx_event_run, run, &client->early_events) free(run->packed.items);
    client->early_events.count = 0;
}

static void take_notice(tbx_client *client, const tbx_control *notice) {
    tbx_span_copy(client->notice, sizeof client->notice, notice->reason);
    tbx_span_copy(client->notice_code, sizeof client->notice_code, notice->code);
    if (!tbx_span_is(notice->code, "restarting")) return;
    client->restarting_since = client->now;
    if (client->grace < RESTART_PATIENCE) client->grace = RESTART_PATIENCE;
}

static bool take_control(tbx_client *client, tbx_span bytes) {
    tbx_control message;
    if (!tbx_read_control(bytes, &message)) return false;
    switch (message.type) {
    case TBX_MSG_WELCOME: take_welcome(client, &message); return true;
    case TBX_MSG_SETUP:
        client->streaming = false;
        tbx_level_setup_free(client->next_setup);
        return (client->next_setup = tbx_level_setup_begin(&message)) != NULL;
    case TBX_MSG_KIND:
    case TBX_MSG_PATH:
    case TBX_MSG_WALLS:
    case TBX_MSG_SHAPES:
    case TBX_MSG_CONTROLLER:
    case TBX_MSG_MODULE:
    case TBX_MSG_START:
        client->ack_pending = message.type == TBX_MSG_START;
        return client->next_setup && tbx_level_setup_add(client->next_setup, &message);
    case TBX_MSG_MATCHES: return !client->listing || take_listings(client, &message);
    case TBX_MSG_BYE: take_bye(client, &message); return true;
    case TBX_MSG_REDIRECT: return take_redirect(client, &message);
    case TBX_MSG_NOTICE: take_notice(client, &message); return true;
    default: return true;
    }
}

static void take_arrival(tbx_client *client, const tbx_arrival *arrival) {
    if (arrival->type == TBX_ARRIVAL_REJECTED) {
        client->stats.packets_rejected++;
        return;
    }
    client->heard_at = client->now;
    if (arrival->type == TBX_ARRIVAL_LINKED) {
        greet(client);
    } else if (arrival->type == TBX_ARRIVAL_UNLINKED) {
        lose_connection(client, "disconnected", "the server closed the connection");
    } else if (arrival->type == TBX_ARRIVAL_FAILED) {
        // A client that has a seat to resume keeps trying, since the network may come back.
        if (client->resume_key.count == 0)
            tbx_connection_close(client, "unreachable", "%.*s", (int)arrival->bytes.size,
                                 arrival->bytes.data);
    } else if (arrival->type == TBX_ARRIVAL_REFUSED) {
        tbx_connection_close(client, arrival->code, "%.*s", (int)arrival->bytes.size, arrival->bytes.data);
    } else {
        client->stats.bytes_received += (int64_t)arrival->bytes.size;
        if (!(arrival->channel == TBX_CHANNEL_STREAM ? tbx_stream_receive : take_control)(client,
                                                                                          arrival->bytes))
            tbx_connection_close(client, "bad_server", "the server sent a malformed message");
    }
}

void tbx_connection_receive(tbx_client *client) {
    for (tbx_arrival arrival;
         client->status != TBX_CLOSED && client->transport->receive(client->transport, &arrival);)
        take_arrival(client, &arrival);
}

static double patience(const tbx_client *client) {
    double round_trips = 2 * client->stats.round_trip_ms / 1000;
    if (client->streaming)
        return DROPPED_AFTER + round_trips + 2 * (double)client->setup->interval / client->setup->tick_rate;
    if (client->resume_key.count == 0) return client->timeout;
    if (client->linked) return LOADING_PATIENCE;
    // A server that is restarting is about to listen again. Each try waits longer than the last.
    double soon = RESTART_REDIAL + (client->heard_at - client->restarting_since) / 2 + round_trips / 2;
    return round_trips + (client->restarting_since != 0 && soon < REDIAL_AFTER ? soon : REDIAL_AFTER);
}

void tbx_connection_watch(tbx_client *client) {
    if (client->status == TBX_CLOSED) return;
    bool given_up = client->give_up_at != 0 && client->now > client->give_up_at;
    if (!given_up && client->now - client->heard_at <= patience(client)) return;
    char reason[sizeof client->reason];
    int size = snprintf(reason, sizeof reason, "timed out: no answer from %.300s", client->address);
    // A redirect fails here if a firewall allows only the server's first port.
    if (client->port)
        snprintf(reason + size, sizeof reason - size, ", which sent the client on to UDP port %d",
                 client->port);
    if (given_up) client->grace = 0;
    lose_connection(client, "timed_out", reason);
}
