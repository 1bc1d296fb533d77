#include "checkpoint/file.h"

#include "replay/format.h"

#include <string.h>

static const char MAGIC[] = "TBXMATCH";
enum { MAGIC_BYTES = sizeof MAGIC - 1, SIGNATURE_BYTES = MAGIC_BYTES + 4 };

// The header has a check of its own, which tells a damaged size from a file that is cut short.
enum { AT_SIZE = 0, AT_CHECK = 4, AT_HEADER_CHECK = 8, HEADER_BYTES = 12 };

static uint32_t check_of(const uint8_t *bytes, size_t size) {
    return size ? (uint32_t)crc32_z(0, bytes, size) : 0;
}

void tbx_write_frame(tbx_bytes *file, tbx_span frame) {
    uint8_t header[HEADER_BYTES];
    tbx_put_u32(header + AT_SIZE, (uint32_t)frame.size);
    tbx_put_u32(header + AT_CHECK, check_of(frame.data, frame.size));
    tbx_put_u32(header + AT_HEADER_CHECK, check_of(header, AT_HEADER_CHECK));
    tbx_bytes_append(file, header, sizeof header);
    tbx_bytes_append(file, frame.data, frame.size);
}

void tbx_add_log_entry(tbx_bytes *frame, tbx_log_entry_type type, tbx_span contents) {
    tbx_archive_int(&(tbx_archive){frame}, type, 0, TBX_ENTRY_COUNT);
    tbx_archive_span(&(tbx_archive){frame}, contents, SIZE_MAX);
}

static bool is_made_of(const char *text, size_t size, const char *letters) {
    return strlen(text) == size && strspn(text, letters) == size;
}

// The code and the digest name files.
static void archive_head(tbx_archive *archive, tbx_match_head *head, tbx_replay_mark *mark) {
    TBX_ARCHIVE_TEXT(archive, head->code);
    TBX_ARCHIVE_TEXT(archive, head->digest);
    tbx_archive_check(archive,
                      is_made_of(head->code, TBX_CODE_LENGTH, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") &&
                          is_made_of(head->digest, sizeof head->digest - 1, "0123456789abcdef"));
    TBX_ARCHIVE_FLAG(archive, head->is_private);
    TBX_ARCHIVE(archive, head->opened_at_ms, 0, INT64_C(1) << 47);
    TBX_ARCHIVE(archive, head->tick_rate, 1, 1000);
    TBX_ARCHIVE(archive, head->simulation, 1, INT32_MAX);
    TBX_ARCHIVE(archive, head->last_port, 0, 63);
    TBX_ARCHIVE_TEXT(archive, mark->id);
    TBX_ARCHIVE(archive, mark->file_bytes, 0, INT32_MAX);
    TBX_ARCHIVE_FLAG(archive, mark->file_has_journal);
    TBX_ARCHIVE_FLAG(archive, mark->has_earlier_journal);
    tbx_archive_bytes(archive, &mark->earlier_journal, TBX_MAX_MATCH_FILE);
}

void tbx_write_match_file(tbx_bytes *file, tbx_match_head *head, tbx_span image, tbx_replay_mark *mark) {
    uint8_t version[4];
    tbx_bytes packed = {0};
    tbx_put_u32(version, TBX_CHECKPOINT_VERSION);
    tbx_bytes_append(file, MAGIC, MAGIC_BYTES);
    tbx_bytes_append(file, version, sizeof version);
    archive_head(&(tbx_archive){&packed}, head, mark ? mark : &(tbx_replay_mark){0});
    tbx_write_frame(file, (tbx_span){packed.items, packed.count});
    tbx_write_frame(file, image);
    free(packed.items);
}

typedef enum { FRAME, NO_MORE, DAMAGED } frame_outcome;

static frame_outcome read_frame(tbx_span file, size_t *at, tbx_span *frame) {
    const uint8_t *header = file.data + *at;
    if (file.size - *at < HEADER_BYTES) return NO_MORE;
    if (tbx_get_u32(header + AT_HEADER_CHECK) != check_of(header, AT_HEADER_CHECK)) return DAMAGED;
    *frame = (tbx_span){header + HEADER_BYTES, tbx_get_u32(header + AT_SIZE)};
    if (file.size - *at - HEADER_BYTES < frame->size) return NO_MORE;
    if (tbx_get_u32(header + AT_CHECK) != check_of(frame->data, frame->size)) return DAMAGED;
    *at += HEADER_BYTES + frame->size;
    return FRAME;
}

static bool take_frame(tbx_match_contents *contents, size_t number, tbx_span frame) {
    tbx_archive archive = {.in = {frame}};
    if (number == 0) archive_head(&archive, &contents->head, contents->mark);
    if (number == 1) contents->image = frame;
    while (number > 1 && archive.in.rest.size > 0 && !tbx_archive_failed(&archive)) {
        int64_t type = tbx_archive_int(&archive, 0, 0, TBX_ENTRY_COUNT - 1);
        TBX_PUSH(&contents->log,
                 (tbx_log_item){(tbx_log_entry_type)type, tbx_archive_span(&archive, frame, SIZE_MAX)});
    }
    if (number == 2) contents->first_frame_items = contents->log.count;
    return !tbx_archive_failed(&archive);
}

bool tbx_read_match_file(tbx_span file, tbx_match_contents *contents, tbx_error *error) {
    *contents = (tbx_match_contents){.mark = tbx_replay_mark_new(), .size = SIGNATURE_BYTES};
    if (file.size < SIGNATURE_BYTES || memcmp(file.data, MAGIC, MAGIC_BYTES) != 0)
        return TBX_FAIL(error, "it is not a match's file");
    uint32_t version = tbx_get_u32(file.data + MAGIC_BYTES);
    if (version != TBX_CHECKPOINT_VERSION)
        return TBX_FAIL(error, "its format is %u, and this Tickbox reads format %d", version,
                        TBX_CHECKPOINT_VERSION);
    for (size_t number = 0;; number++) {
        tbx_span frame;
        frame_outcome outcome = read_frame(file, &contents->size, &frame);
        if (outcome == NO_MORE) return number > 2 || TBX_FAIL(error, "it is cut short");
        if (outcome == DAMAGED || !take_frame(contents, number, frame))
            return TBX_FAIL(error, "it is damaged near byte %zu", contents->size);
    }
}

void tbx_match_contents_free(tbx_match_contents *contents) {
    tbx_replay_mark_release(contents->mark);
    free(contents->log.items);
}
