// An SDK client for tests to drive: it obeys each line of its input, and answers with all that it sees.
#include "base/memory.h"
#include "flags/flags.h"
#include "tickbox.h"

#include <jansson.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

enum { FRAME_MS = 8 };

static void obey(tbx_client *client, const char *line) {
    json_t *order = json_loads(line, 0, NULL);
    const char *verb = json_string_value(json_array_get(order, 0));
    double first = json_number_value(json_array_get(order, 1));
    if (!verb) abort();
    if (strcmp(verb, "move") == 0)
        tbx_client_move(client, first, json_number_value(json_array_get(order, 2)));
    if (strcmp(verb, "send") == 0)
        tbx_client_send(client, json_string_value(json_array_get(order, 1)), (tbx_data){0});
    if (strcmp(verb, "suspend") == 0) tbx_client_suspend(client);
    if (strcmp(verb, "leave") == 0) tbx_client_leave(client);
    json_decref(order);
}

static json_t *describe_entities(tbx_client *client) {
    json_t *list = json_array();
    const tbx_entity_info *entity;
    for (size_t index = 0; (entity = tbx_client_entity(client, index)); index++)
        json_array_append_new(list, json_pack("{si ss ss sf sf sf sb si}", "id", (int)entity->id, "kind",
                                              entity->kind, "name", entity->name, "x", entity->server_x, "y",
                                              entity->server_y, "score", entity->score, "is_you",
                                              entity->is_you, "team", entity->team));
    return list;
}

static void report(tbx_client *client, json_t *events) {
    static const char *const statuses[] = {"connecting", "connected", "resuming", "closed"};
    static const char *const states[] = {"lobby", "countdown", "playing", "paused", "game_over"};
    static const tbx_match_info none = {.code = ""};
    const tbx_match_info *match = tbx_client_match(client);
    if (!match) match = &none;
    size_t walls = 0;
    while (tbx_client_wall(client, walls)) walls++;
    json_t *seen = json_pack(
        "{ss ss ss ss ss si si si si si si so sO}", "status", statuses[tbx_client_status(client)], "reason",
        tbx_client_reason(client), "reason_code", tbx_client_reason_code(client), "code", match->code,
        "state", states[match->state], "round", match->round, "tick", (int)match->tick, "you",
        (int)match->you, "winner", (int)match->winner, "walls", (int)walls, "resumes",
        (int)tbx_client_stats(client)->resumes, "entities", describe_entities(client), "events", events);
    json_object_set_new(seen, "notice_code", json_string(tbx_client_notice_code(client)));
    json_object_set_new(seen, "resume_key", json_string(tbx_client_resume_key(client)));
    json_object_set_new(seen, "leader", json_integer(match->leader));
    json_object_set_new(seen, "rejected", json_integer(tbx_client_stats(client)->packets_rejected));
    json_dumpf(seen, stdout, 0);
    putchar('\n');
    fflush(stdout);
    json_decref(seen);
}

static void play(tbx_client *client) {
    json_t *events = json_array();
    for (char line[256];;) {
        tbx_client_update(client);
        const tbx_event_info *event;
        for (size_t index = 0; (event = tbx_client_event(client, index)); index++)
            json_array_append_new(events, json_pack("{si si sf}", "type", (int)event->type, "entity",
                                                    (int)event->entity, "value", event->value));
        if (poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, FRAME_MS) <= 0) continue;
        if (!fgets(line, sizeof line, stdin)) break;
        obey(client, line);
        report(client, events);
    }
    json_decref(events);
}

int main(int argc, char **argv) {
    tbx_client_options options = {.timeout = 30};
    const tbx_flag flags[] = {
        {"name", "NAME", "The player's", .text = &options.name},
        {"match", "CODE", "The match to join", .text = &options.match},
        {"create", NULL, "Open a private match", .on = &options.create},
        {"spectate", NULL, "Watch", .on = &options.spectate},
        {"token", "JWT", "To join with", .text = &options.token},
        {"resume", "KEY", "Take this seat again", .text = &options.resume},
        {"server-key", "KEY", "To pin", .text = &options.server_key},
        {"plaintext", NULL, "Do not encrypt", .on = &options.plaintext},
        {"timeout", "S", "For a server that does not answer", .real = &options.timeout, .highest = 60},
    };
    const tbx_command command = {"puppet", "ADDRESS", "Reads orders such as [\"move\", 1, 0].",
                                 1,        flags,     TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;
    options.address = operands[0];
    tbx_client *client = tbx_client_connect(&options);
    play(client);
    tbx_client_free(client);
    return TBX_EXIT_DONE;
}
