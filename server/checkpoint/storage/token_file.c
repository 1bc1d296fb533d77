// The file is its signature, and then two little-endian 64-bit numbers for each token: its fingerprint and
// its expiry.
#include "checkpoint/storage/token_file.h"

#include "files/files.h"
#include "replay/format.h"

#include <stdio.h>
#include <string.h>

#define NAME "used-tokens"
static const char SIGNATURE[16] = "TBXTOKENS 1";
enum { RECORD_BYTES = 16, LEAST_REWRITTEN = 1 << 20, MAX_BYTES = 4 * RECORD_BYTES * TBX_MAX_USED_TOKENS };

static void add_record(tbx_bytes *bytes, tbx_used_token token) {
    const uint64_t numbers[] = {token.fingerprint, (uint64_t)token.expires_at};
    uint8_t record[RECORD_BYTES];
    for (size_t half = 0; half < 4; half++)
        tbx_put_u32(record + 4 * half, (uint32_t)(numbers[half / 2] >> half % 2 * 32));
    tbx_bytes_append(bytes, record, sizeof record);
}

static uint64_t number_at(const uint8_t *bytes) {
    return tbx_get_u32(bytes) | (uint64_t)tbx_get_u32(bytes + 4) << 32;
}

static void take_records(const tbx_bytes *file, tbx_used_tokens *used, int64_t now) {
    if (file->count < RECORD_BYTES || memcmp(file->items, SIGNATURE, RECORD_BYTES) != 0) return;
    for (size_t at = RECORD_BYTES; at + RECORD_BYTES <= file->count; at += RECORD_BYTES) {
        tbx_used_token token = {number_at(file->items + at), (int64_t)number_at(file->items + at + 8)};
        if (token.expires_at < 0) tbx_used_tokens_remove(used, token.fingerprint);
        if (token.expires_at >= now && !tbx_used_tokens_has(used, token.fingerprint) &&
            tbx_used_tokens_make_room(used, now))
            tbx_used_tokens_add(used, token);
    }
}

void tbx_token_files_load(const tbx_match_folder *folder, tbx_hub *hub) {
    tbx_texts servers = {0};
    tbx_bytes file = {0};
    tbx_error unread;
    tbx_list_folder(folder->all, NULL, &servers, &unread);
    TBX_EACH (char *, server, &servers) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s/" NAME, folder->all, *server);
        if (tbx_file_read(path, MAX_BYTES, &file, &unread))
            take_records(&file, &hub->directory.used_tokens, tbx_hub_date_ms(hub) / 1000);
    }
    free(file.items);
    tbx_texts_free(&servers);
}

void tbx_token_file_add(tbx_token_file *file, tbx_used_token token) {
    add_record(&file->unwritten, token);
}

bool tbx_token_file_write(tbx_token_file *file, const tbx_match_folder *folder, tbx_hub *hub) {
    char path[PATH_MAX];
    tbx_bytes *bytes = &file->unwritten;
    bool rewrites = !file->size || file->size > LEAST_REWRITTEN + 2 * file->rewritten_size;
    if (rewrites) {
        tbx_used_tokens used = tbx_directory_used_tokens(hub);
        tbx_bytes_assign(bytes, SIGNATURE, RECORD_BYTES);
        TBX_EACH (tbx_used_token, token, &used.slots)
            if (token->expires_at > 0) add_record(bytes, *token);
        free(used.slots.items);
        file->size = 0;
        file->rewritten_size = (int64_t)bytes->count;
    }
    tbx_match_path(folder, NAME, "", path);
    tbx_span written = {bytes->items, bytes->count};
    bool ok = rewrites ? tbx_replace_file(path, written) : tbx_append_to_file(path, written, false);
    file->size = ok ? file->size + (int64_t)bytes->count : 0;
    bytes->count = 0;
    return ok;
}
