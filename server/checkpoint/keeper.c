#include "checkpoint/keeper.h"

#include "checkpoint/match_image.h"
#include "journal/journal_player.h"
#include <string.h>

_Thread_local const char *tbx_running_match;

void tbx_checkpoint_free(tbx_checkpoint *checkpoint) {
    if (!checkpoint) return;
    tbx_replay_mark_release(checkpoint->mark);
    tbx_game_version_release(checkpoint->version);
    free(checkpoint->image.items);
    free(checkpoint->session.items);
    free(checkpoint);
}

tbx_match_entry tbx_revival_entry(const tbx_revival *revival, const tbx_hub *hub) {
    const tbx_match_head *head = &revival->contents.head;
    const tbx_settings *settings = &revival->version->game.settings;
    tbx_match_entry entry = {.is_private = head->is_private,
                             .is_running = true,
                             .worker = (size_t)head->last_port % hub->options.workers,
                             .opened_at_ms = head->opened_at_ms,
                             .status.seats = {settings->players.max, settings->players.spectators}};
    memcpy(entry.code, head->code, sizeof entry.code);
    return entry;
}

void tbx_revival_free(tbx_revival *revival) {
    tbx_match_contents_free(&revival->contents);
    if (revival->version) tbx_game_version_release(revival->version);
    free(revival->bytes.items);
}

bool tbx_derive_image(const tbx_game *game, tbx_span file, tbx_bytes *image, tbx_error *error) {
    tbx_match_contents contents;
    tbx_journal_player player = {game};
    bool ok = tbx_read_match_file(file, &contents, error) &&
              (contents.image.size == 0 ||
               (player.journal.match = tbx_match_from_image(game, &player.options, contents.image, error)));
    TBX_EACH (tbx_log_item, item, &contents.log)
        if (ok && item->type == TBX_ENTRY_JOURNAL &&
            (!tbx_journal_play(&player, item->contents) || player.diverged))
            ok = TBX_FAIL(error, "its journal cannot be played");
    ok = ok && (player.journal.match || TBX_FAIL(error, "it has no match")) &&
         tbx_match_write_image(player.journal.match, image, error);
    tbx_journal_player_free(&player);
    tbx_match_contents_free(&contents);
    return ok;
}
