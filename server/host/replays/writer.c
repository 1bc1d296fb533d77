#include "host/replays/writer.h"

#include "host/replays/shelf.h"
#include "replay/head.h"
#include "wire/control.h"

#include <string.h>
#include <uv.h>

enum { MAX_QUEUED = 64 << 20, MAX_UNWRITTEN = 64 << 20, MAX_PROLOGUE = 4 << 20, MAX_PROLOGUES = 64 << 20 };
enum { LOOK_EVERY_NS = 100 * 1000 * 1000 }; // nothing wakes the thread, which spares each tick a system call
enum { PATIENCE_MS = 5000 };
enum { CLOSE_STREAM = 0 }; // in place of a block's type

struct tbx_replay_stream {
    // The match's thread's
    bool was_queued, in_file, lost_journal;
    // The writer's
    tbx_replay_file *file;
    bool file_has_journal;
    tbx_bytes prologue;     // the journal so far, packed
    const char *no_journal; // why that is gone
};

typedef struct chunk chunk;
struct chunk {
    chunk *next;
    tbx_replay_stream *stream;
    tbx_block block;
    uint8_t bytes[];
};

typedef struct {
    tbx_recorder recorder;
    tbx_replay_options options;
    uv_thread_t thread;

    uv_mutex_t lock;
    uv_cond_t closed;
    chunk *first, **last;
    int64_t queued;      // bytes
    uint64_t slow_at_ns; // when the disk counts as slow, unless the writer has come back by then
    bool closing;

    tbx_shelf shelf;
    tbx_bytes packed;
    int64_t prologue_count, prologue_bytes;
} writer;

static int64_t size_of(const tbx_block *block) {
    return (int64_t)(sizeof(chunk) + block->bytes.size);
}

// What is `forced` follows something that was not, so it too is bounded.
static bool enqueue(writer *self, tbx_replay_stream *stream, const tbx_block *block, bool forced) {
    chunk *next = tbx_alloc(1, (size_t)size_of(block));
    *next = (chunk){NULL, stream, {block->type, block->tick, {next->bytes, block->bytes.size}}};
    if (block->bytes.size > 0) memcpy(next->bytes, block->bytes.data, block->bytes.size);
    uv_mutex_lock(&self->lock);
    bool fits = forced || self->queued + size_of(block) <= self->options.max_queued;
    if (fits) {
        stream->was_queued = true;
        self->queued += size_of(block);
        *self->last = next;
        self->last = &next->next;
    }
    bool is_slow = uv_hrtime() >= self->slow_at_ns;
    if (is_slow) self->slow_at_ns = UINT64_MAX;
    uv_mutex_unlock(&self->lock);
    if (is_slow) tbx_report_slow_disk(&self->shelf);
    if (!fits) free(next);
    return fits;
}

static tbx_replay_stream *open_stream(tbx_recorder *recorder) {
    (void)recorder;
    return tbx_alloc(1, sizeof(tbx_replay_stream));
}

static void put(tbx_recorder *recorder, tbx_replay_stream *stream, const tbx_block *block) {
    writer *self = (writer *)recorder;
    bool begins = block->type == TBX_BLOCK_HEAD, ends = block->type == TBX_BLOCK_END,
         is_journal = block->type == TBX_BLOCK_JOURNAL;
    if (is_journal ? stream->lost_journal : !begins && !stream->in_file) return;
    bool may_follow =
        !begins || !stream->lost_journal || enqueue(self, stream, &(tbx_block){TBX_BLOCK_NO_JOURNAL}, false);
    if (may_follow && enqueue(self, stream, block, ends)) {
        stream->in_file = begins || (stream->in_file && !ends);
        return;
    }
    if (stream->in_file)
        enqueue(self, stream, &(tbx_block){TBX_BLOCK_END, 0, tbx_span_of(TBX_ENDING_DISK)}, true);
    if (stream->in_file || begins) tbx_report_cut_replay(&self->shelf, "too much is waiting for a slow disk");
    stream->in_file = false;
    stream->lost_journal |= is_journal;
}

static void close_stream(tbx_recorder *recorder, tbx_replay_stream *stream) {
    if (stream->was_queued)
        enqueue((writer *)recorder, stream, &(tbx_block){(tbx_block_type)CLOSE_STREAM}, true);
    else
        free(stream);
}

static tbx_span pack(writer *self, const tbx_block *block) {
    self->packed.count = 0;
    if (block->type == TBX_BLOCK_HEAD) tbx_pack_signature(&self->packed);
    tbx_pack_block(&self->shelf.packer, block, &self->packed);
    return (tbx_span){self->packed.items, self->packed.count};
}

static void drop_prologue(writer *self, tbx_replay_stream *stream, const char *why) {
    self->prologue_count -= stream->prologue.count > 0;
    self->prologue_bytes -= (int64_t)stream->prologue.count;
    free(stream->prologue.items);
    stream->prologue = (tbx_bytes){0};
    if (!stream->no_journal) stream->no_journal = why;
}

static void take_journal(writer *self, tbx_replay_stream *stream, const tbx_block *block) {
    bool for_file = stream->file && stream->file_has_journal;
    if (!for_file && stream->no_journal) return;
    tbx_span packed = pack(self, block);
    if (for_file) tbx_shelf_add(&self->shelf, stream->file, packed);
    if (stream->no_journal) return;
    self->prologue_count += stream->prologue.count == 0;
    self->prologue_bytes += (int64_t)packed.size;
    tbx_bytes_append(&stream->prologue, packed.data, packed.size);
    int64_t size = (int64_t)stream->prologue.count;
    bool is_among_largest = size >= self->prologue_bytes / self->prologue_count;
    if (size > self->options.max_prologue)
        drop_prologue(self, stream,
                      "the inputs of its match's earlier rounds were past the limit for one match");
    else if (self->prologue_bytes > self->options.max_prologues && is_among_largest)
        drop_prologue(self, stream,
                      "the inputs of earlier rounds were past the limit for all matches together");
}

static void begin_file(writer *self, tbx_replay_stream *stream, const tbx_block *block) {
    tbx_replay_head head;
    tbx_error unused;
    tbx_head_read(block, &head, &unused);
    stream->file = tbx_shelf_begin(&self->shelf, head.id);
    stream->file_has_journal = !stream->no_journal;
    tbx_shelf_add(&self->shelf, stream->file, pack(self, block));
    tbx_shelf_add(&self->shelf, stream->file,
                  stream->no_journal
                      ? pack(self, &(tbx_block){TBX_BLOCK_NO_JOURNAL, 0, tbx_span_of(stream->no_journal)})
                      : (tbx_span){stream->prologue.items, stream->prologue.count});
}

static void take_block(writer *self, tbx_replay_stream *stream, const tbx_block *block) {
    switch ((int)block->type) {
    case TBX_BLOCK_HEAD: begin_file(self, stream, block); break;
    case TBX_BLOCK_JOURNAL: take_journal(self, stream, block); break;
    case TBX_BLOCK_NO_JOURNAL: drop_prologue(self, stream, "a slow disk lost inputs of its match"); break;
    case TBX_BLOCK_END:
        tbx_shelf_release(&self->shelf, stream->file, block);
        stream->file = NULL;
        break;
    case CLOSE_STREAM:
        drop_prologue(self, stream, NULL);
        free(stream);
        break;
    default:
        if (stream->file->has_ended || (block->type == TBX_BLOCK_HASHES && !stream->file_has_journal)) break;
        tbx_shelf_add(&self->shelf, stream->file, pack(self, block));
        stream->file->is_playable |= block->type == TBX_BLOCK_VIEW && !stream->file->has_ended;
    }
}

// Gives the bytes that it took.
static int64_t take_chunks(writer *self, chunk *first) {
    int64_t taken = 0;
    for (chunk *each = first, *next; each; each = next) {
        next = each->next;
        take_block(self, each->stream, &each->block);
        taken += size_of(&each->block);
        free(each);
    }
    return taken;
}

static void write_replays(void *context) {
    writer *self = context;
    for (bool closing = false; !closing;) {
        uv_mutex_lock(&self->lock);
        if (!self->closing) uv_cond_timedwait(&self->closed, &self->lock, LOOK_EVERY_NS);
        closing = self->closing;
        self->slow_at_ns = uv_hrtime() + (uint64_t)self->options.patience_ms * 1000000;
        chunk *first = self->first;
        self->first = NULL;
        self->last = &self->first;
        uv_mutex_unlock(&self->lock);

        int64_t taken = take_chunks(self, first);
        uv_mutex_lock(&self->lock);
        self->queued -= taken;
        uv_mutex_unlock(&self->lock);
        tbx_shelf_write(&self->shelf);
    }
    tbx_shelf_close(&self->shelf);
}

static int64_t given_or(int64_t given, int64_t usual) {
    return given ? given : usual;
}

tbx_recorder *tbx_replay_writer_open(const tbx_hub *hub, const tbx_replay_options *options,
                                     tbx_error *error) {
    writer *self = tbx_alloc(1, sizeof *self);
    self->recorder = (tbx_recorder){open_stream, put, close_stream};
    // Each file repeats the prologue, which must leave a small folder room for the rounds themselves.
    self->options =
        (tbx_replay_options){tbx_clone_text(options->folder),
                             options->max_bytes,
                             given_or(options->max_queued, MAX_QUEUED),
                             given_or(options->max_unwritten, MAX_UNWRITTEN),
                             given_or(options->max_prologue, tbx_min(MAX_PROLOGUE, options->max_bytes / 8)),
                             given_or(options->max_prologues, MAX_PROLOGUES),
                             given_or(options->patience_ms, PATIENCE_MS)};
    self->shelf = (tbx_shelf){hub, self->options.folder, options->max_bytes, self->options.max_unwritten};
    self->last = &self->first;
    self->slow_at_ns = UINT64_MAX;
    if (!tbx_shelf_open(&self->shelf, error)) {
        free((char *)self->options.folder);
        free(self);
        return NULL;
    }
    if (uv_mutex_init(&self->lock) || uv_cond_init(&self->closed) ||
        uv_thread_create(&self->thread, write_replays, self))
        abort();
    return &self->recorder;
}

void tbx_replay_writer_close(tbx_recorder *recorder) {
    writer *self = (writer *)recorder;
    if (!self) return;
    uv_mutex_lock(&self->lock);
    self->closing = true;
    uv_cond_signal(&self->closed);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    uv_cond_destroy(&self->closed);
    uv_mutex_destroy(&self->lock);
    free(self->packed.items);
    free((char *)self->options.folder);
    free(self);
}
