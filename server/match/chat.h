// The built-in chat: a player's message named "chat" becomes an event for every client.
#ifndef TBX_MATCH_CHAT_H
#define TBX_MATCH_CHAT_H

#include "match/match.h"

// Whether the game has chat, and this message is meant for it.
bool tbx_is_chat(const tbx_game *game, tbx_span name);

// Drops data that is not a line of visible text.
void tbx_relay_chat(tbx_match *match, const tbx_player *player, tbx_span data);

#endif
