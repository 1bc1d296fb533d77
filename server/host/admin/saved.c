// The admin API's operations on an account's saved value. They go through the store's thread, as a seat's do,
// so they see writes that are still on their way.
#include "host/admin/call.h"
#include "scenario_file/json.h"

#include <microhttpd.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

static bool read_key(tbx_call *call, tbx_saved_key *key) {
    const char *account = tbx_text_argument(call, "account"), *game = tbx_text_argument(call, "game");
    if (!call->admin->store)
        tbx_call_fail(call, MHD_HTTP_NOT_FOUND, "no_data",
                      "nothing is kept: start the server with --data or --backend");
    else if (!account || strlen(account) > TBX_MAX_LABEL || (game && strlen(game) > TBX_MAX_LABEL))
        tbx_call_fail(call, MHD_HTTP_BAD_REQUEST, "bad_request",
                      "expected an account, and optionally a game, of 1 to %d bytes each", TBX_MAX_LABEL);
    if (call->error_code) return false;
    tbx_game_version *version = tbx_hub_game_version(call->admin->hub);
    *key = tbx_saved_key_of(game ? game : version->game.name, account);
    tbx_game_version_release(version);
    return true;
}

static void begin_query(tbx_call *call, const tbx_saved_key *key) {
    call->lease = tbx_lease_new(key->game, key->account);
    call->lease->is_query = true;
    tbx_store_load(call->admin->store, call->lease);
}

static json_t *answer_query(tbx_call *call) {
    const tbx_lease *lease = call->lease;
    if (lease->status == TBX_LOADING) return NULL;
    if (lease->status == TBX_LOAD_FAILED)
        return tbx_call_fail(call, MHD_HTTP_SERVICE_UNAVAILABLE, "storage", "%s", lease->failure);
    tbx_reader value = {{lease->value.items, lease->value.count}};
    // clang-format off
    return json_pack("{ss ss ss so sb so}",
        "game", lease->key.game,
        "account", lease->key.account,
        "revision", lease->revision.text,
        "saved", lease->value.count ? tbx_json_unpack(&value) : json_null(),
        "pending", lease->is_pending,
        "refused", json_loads(lease->refused, 0, NULL));
    // clang-format on
}

json_t *tbx_api_show_saved(tbx_call *call) {
    tbx_saved_key key;
    if (call->lease) return answer_query(call);
    if (read_key(call, &key)) begin_query(call, &key);
    return NULL;
}

json_t *tbx_api_delete_saved(tbx_call *call) {
    tbx_saved_write deletion = {0};
    if (call->lease) return answer_query(call);
    if (!read_key(call, &deletion.key)) return NULL;
    uint8_t secret[12];
    char hex[2 * sizeof secret + 1];
    tbx_hub_random(call->admin->hub, secret, sizeof secret);
    snprintf(deletion.revision.text, sizeof deletion.revision.text, TBX_DELETED "%s",
             sodium_bin2hex(hex, sizeof hex, secret, sizeof secret));
    tbx_store_save(call->admin->store, &deletion);
    begin_query(call, &deletion.key);
    return NULL;
}
