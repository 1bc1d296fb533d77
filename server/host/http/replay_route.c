#include "host/http/replay_route.h"

#include "host/http/site.h"
#include "replay/disk/folder.h"
#include "replay/public_parts.h"

#include "motion/fixed.h"
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 32 << 10 };

typedef struct {
    int descriptor;
    tbx_file_parts parts;
    size_t next; // of the parts, whose start moves on as it is sent
} download;

static ssize_t read_parts(void *context, uint64_t position, char *bytes, size_t room) {
    (void)position;
    download *self = context;
    size_t filled = 0;
    while (filled < room && self->next < self->parts.count) {
        tbx_file_part *part = &self->parts.items[self->next];
        ssize_t size = pread(self->descriptor, bytes + filled,
                             (size_t)tbx_min((int64_t)(room - filled), part->end - part->start), part->start);
        if (size <= 0) break;
        filled += (size_t)size;
        part->start += size;
        self->next += part->start == part->end;
    }
    return filled ? (ssize_t)filled : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void end_download(void *context) {
    download *self = context;
    close(self->descriptor);
    free(self->parts.items);
    free(self);
}

void tbx_serve_replay(tbx_http_request *request, const char *folder, bool is_whole) {
    char file[PATH_MAX];
    uint64_t size;
    bool is_named = folder && tbx_replay_path(folder, request->path + strlen(TBX_REPLAYS_PATH), file);
    int descriptor = tbx_open_requested_file(request, is_named ? file : NULL, &size);
    if (descriptor < 0) return;
    download *self = tbx_clone(&(download){descriptor}, sizeof *self);
    if (is_whole)
        TBX_PUSH(&self->parts, (tbx_file_part){0, (int64_t)size});
    else
        self->parts = tbx_public_parts(descriptor, (int64_t)size);
    size = 0;
    TBX_EACH (tbx_file_part, part, &self->parts) size += (uint64_t)(part->end - part->start);
    tbx_reply_with(request, MHD_HTTP_OK, "application/octet-stream",
                   MHD_create_response_from_callback(size, BUFFER_BYTES, read_parts, self, end_download));
}
