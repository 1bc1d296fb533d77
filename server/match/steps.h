// The steps of a tick, for match.c to put in order.
#ifndef TBX_MATCH_STEPS_H
#define TBX_MATCH_STEPS_H

#include "match/actions.h"

// states.c
void tbx_enter_first_state(tbx_match *match);
void tbx_take_requested_state(tbx_match *match);
void tbx_watch_state_timers(tbx_match *match);

// rounds.c
void tbx_start_round(tbx_match *match);
void tbx_check_round_end(tbx_match *match);
void tbx_name_winner_by_score(tbx_match *match);

// players.c
void tbx_take_inputs(tbx_match *match);
void tbx_note_held_buttons(tbx_match *match);
void tbx_reset_player(tbx_match *match, tbx_player *player); // for a new round; it is then yet to spawn
void tbx_player_free(tbx_player *player);

// saved.c
void tbx_pack_saved_due(tbx_match *match);
void tbx_pack_leaver(tbx_match *match, tbx_player *player);

// bots.c
void tbx_steer_bot(tbx_match *match, tbx_player *player);
void tbx_bot_map_free(tbx_bot_map *map);

// movement.c
void tbx_respawn_due(tbx_match *match);
void tbx_step_world(tbx_match *match);

// controllers.c
const tbx_controller_effects *tbx_run_controllers(tbx_match *match); // NULL if it has none, or they fail
void tbx_spawn_for_controllers(tbx_match *match, const tbx_controller_effects *effects);

// reactions.c
void tbx_react_to_contact(void *context, const tbx_contact *contact);
void tbx_despawn_expired(tbx_match *match);

// Returns whether the match is still within its limit of work for a tick, and ends it if not.
bool tbx_within_work_limit(tbx_match *match);

// Calls a member of tbx_rules, if there are rules and the match has not failed.
#define TBX_CALL_RULES(match, call) \
    ((match)->rules && !(match)->failure ? (match)->rules->call((match)->rules) : (void)0)

#endif
