#include "match/chat.h"

#include "match/steps.h"
#include "text/names.h"
#include "text/printable.h"
#include "wire/control.h"

static const char NAME[] = "chat";

bool tbx_is_chat(const tbx_game *game, tbx_span name) {
    return game->settings.chat && tbx_span_is(name, NAME);
}

// The event is about no entity, so that it reaches those who cannot see its sender.
void tbx_relay_chat(tbx_match *match, const tbx_player *player, tbx_span data) {
    tbx_reader reader = tbx_reader_of(data);
    tbx_span given = tbx_read_string(&reader);
    char text[TBX_MAX_CLIENT_DATA];
    tbx_span_copy(text, sizeof text, given);
    if (!tbx_is_printable((const char *)given.data, given.size) || !tbx_clean_name(text)) return;
    const tbx_entity *sender = tbx_player_entity(match, player);
    uint8_t buffer[TBX_MAX_DATA];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_map(&writer, 3);
    tbx_write_text(&writer, "id");
    tbx_write_int(&writer, sender->id);
    tbx_write_text(&writer, "name");
    tbx_write_text(&writer, sender->name ? sender->name : "");
    tbx_write_text(&writer, "text");
    tbx_write_text(&writer, text);
    tbx_emit(match, TBX_ON_CUSTOM, NULL, NULL, 0);
    tbx_events_attach(&match->events, tbx_span_of(NAME), tbx_written(&writer));
}
