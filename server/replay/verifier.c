#include "replay/verifier.h"

#include "match/hash.h"

// The journal starts with the match, so the ticks of earlier rounds have no hash.
static const char *compare_hash(void *context, const tbx_match *match) {
    tbx_verifier *verifier = context;
    int64_t place = match->tick - 1 - verifier->hashes_from;
    if (place < 0 || place >= (int64_t)verifier->hashes.count / 4) return NULL;
    uint32_t hash = verifier->format == 1 ? tbx_match_hash_v1(match) : (uint32_t)tbx_match_hash(match);
    if (hash != tbx_get_u32(verifier->hashes.items + 4 * place))
        return "the state's hash is not the recorded one";
    verifier->checked++;
    return NULL;
}

void tbx_verifier_init(tbx_verifier *verifier, uint32_t format, const tbx_replay_head *head) {
    *verifier = (tbx_verifier){{.options.simulation = (int)tbx_min(head->simulation, TBX_SIMULATION_VERSION),
                                .check_tick = compare_hash,
                                .context = verifier},
                               .format = format,
                               .first_tick = head->first_tick};
}

// Each block of hashes must follow on from the last, with all of that one's ticks played. Otherwise a file
// could leave any tick unchecked.
static bool take_hashes(tbx_verifier *verifier, const tbx_block *block) {
    int64_t from = (int64_t)block->tick + 1 - (int64_t)block->bytes.size / 4;
    verifier->hashes_from = verifier->first_tick + from;
    tbx_bytes_assign(&verifier->hashes, block->bytes.data, block->bytes.size);
    return from == verifier->checked;
}

bool tbx_verifier_take(tbx_verifier *verifier, const tbx_block *block, tbx_error *error) {
    if (verifier->player.diverged) return true;
    if (block->type == TBX_BLOCK_HASHES && !take_hashes(verifier, block))
        return TBX_FAIL(error, "damaged: its hashes and its journal are out of step");
    if (tbx_is_journal_block(block->type) && !tbx_journal_play(&verifier->player, block->bytes))
        return TBX_FAIL(error, "damaged: its journal has a record that cannot be read");
    return true;
}

void tbx_verifier_free(tbx_verifier *verifier) {
    tbx_journal_player_free(&verifier->player);
    free(verifier->hashes.items);
}
