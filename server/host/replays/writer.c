#include "host/replays/writer.h"

#include "host/replays/shelf.h"
#include "replay/head.h"
#include "wire/control.h"

#include <string.h>
#include <uv.h>

enum { MAX_QUEUED = 64 << 20, MAX_UNWRITTEN = 64 << 20, MAX_PROLOGUE = 4 << 20, MAX_PROLOGUES = 64 << 20 };
enum { LOOK_EVERY_NS = 100 * 1000 * 1000 }; // nothing wakes the thread, which spares each tick a system call
enum { PATIENCE_MS = 5000 };
enum { CLOSE_TAPE = 0 }; // in place of a block's type

struct tbx_tape {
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
    tbx_tape *tape;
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
static bool enqueue(writer *self, tbx_tape *tape, const tbx_block *block, bool forced) {
    chunk *next = tbx_alloc(1, (size_t)size_of(block));
    *next = (chunk){NULL, tape, {block->type, block->tick, {next->bytes, block->bytes.size}}};
    if (block->bytes.size > 0) memcpy(next->bytes, block->bytes.data, block->bytes.size);
    uv_mutex_lock(&self->lock);
    bool fits = forced || self->queued + size_of(block) <= self->options.max_queued;
    if (fits) {
        tape->was_queued = true;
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

static tbx_tape *open_tape(tbx_recorder *recorder) {
    (void)recorder;
    return tbx_alloc(1, sizeof(tbx_tape));
}

static void put(tbx_recorder *recorder, tbx_tape *tape, const tbx_block *block) {
    writer *self = (writer *)recorder;
    bool begins = block->type == TBX_BLOCK_HEAD, ends = block->type == TBX_BLOCK_END,
         is_journal = block->type == TBX_BLOCK_JOURNAL;
    if (is_journal ? tape->lost_journal : !begins && !tape->in_file) return;
    bool may_follow =
        !begins || !tape->lost_journal || enqueue(self, tape, &(tbx_block){TBX_BLOCK_NO_JOURNAL}, false);
    if (may_follow && enqueue(self, tape, block, ends)) {
        tape->in_file = begins || (tape->in_file && !ends);
        return;
    }
    if (tape->in_file)
        enqueue(self, tape, &(tbx_block){TBX_BLOCK_END, 0, tbx_span_of(TBX_ENDING_DISK)}, true);
    if (tape->in_file || begins) tbx_report_cut_replay(&self->shelf, "too much is waiting for a slow disk");
    tape->in_file = false;
    tape->lost_journal |= is_journal;
}

static void close_tape(tbx_recorder *recorder, tbx_tape *tape) {
    if (tape->was_queued)
        enqueue((writer *)recorder, tape, &(tbx_block){(tbx_block_type)CLOSE_TAPE}, true);
    else
        free(tape);
}

static tbx_span pack(writer *self, const tbx_block *block) {
    self->packed.count = 0;
    if (block->type == TBX_BLOCK_HEAD) tbx_pack_signature(&self->packed);
    tbx_pack_block(&self->shelf.packer, block, &self->packed);
    return (tbx_span){self->packed.items, self->packed.count};
}

static void drop_prologue(writer *self, tbx_tape *tape, const char *why) {
    self->prologue_count -= tape->prologue.count > 0;
    self->prologue_bytes -= (int64_t)tape->prologue.count;
    free(tape->prologue.items);
    tape->prologue = (tbx_bytes){0};
    if (!tape->no_journal) tape->no_journal = why;
}

static void take_journal(writer *self, tbx_tape *tape, const tbx_block *block) {
    bool for_file = tape->file && tape->file_has_journal;
    if (!for_file && tape->no_journal) return;
    tbx_span packed = pack(self, block);
    if (for_file) tbx_shelf_add(&self->shelf, tape->file, packed);
    if (tape->no_journal) return;
    self->prologue_count += tape->prologue.count == 0;
    self->prologue_bytes += (int64_t)packed.size;
    tbx_bytes_append(&tape->prologue, packed.data, packed.size);
    int64_t size = (int64_t)tape->prologue.count;
    bool is_among_largest = size >= self->prologue_bytes / self->prologue_count;
    if (size > self->options.max_prologue)
        drop_prologue(self, tape,
                      "the inputs of its match's earlier rounds were past the limit for one match");
    else if (self->prologue_bytes > self->options.max_prologues && is_among_largest)
        drop_prologue(self, tape,
                      "the inputs of earlier rounds were past the limit for all matches together");
}

static void begin_file(writer *self, tbx_tape *tape, const tbx_block *block) {
    tbx_replay_head head;
    tbx_error unused;
    tbx_head_read(block, &head, &unused);
    tape->file = tbx_shelf_begin(&self->shelf, head.id);
    tape->file_has_journal = !tape->no_journal;
    tbx_shelf_add(&self->shelf, tape->file, pack(self, block));
    tbx_shelf_add(&self->shelf, tape->file,
                  tape->no_journal
                      ? pack(self, &(tbx_block){TBX_BLOCK_NO_JOURNAL, 0, tbx_span_of(tape->no_journal)})
                      : (tbx_span){tape->prologue.items, tape->prologue.count});
}

static void take_block(writer *self, tbx_tape *tape, const tbx_block *block) {
    switch ((int)block->type) {
    case TBX_BLOCK_HEAD: begin_file(self, tape, block); break;
    case TBX_BLOCK_JOURNAL: take_journal(self, tape, block); break;
    case TBX_BLOCK_NO_JOURNAL: drop_prologue(self, tape, "a slow disk lost inputs of its match"); break;
    case TBX_BLOCK_END:
        tbx_shelf_release(&self->shelf, tape->file, block);
        tape->file = NULL;
        break;
    case CLOSE_TAPE:
        drop_prologue(self, tape, NULL);
        free(tape);
        break;
    default:
        if (tape->file->has_ended || (block->type == TBX_BLOCK_HASHES && !tape->file_has_journal)) break;
        tbx_shelf_add(&self->shelf, tape->file, pack(self, block));
        tape->file->is_playable |= block->type == TBX_BLOCK_VIEW && !tape->file->has_ended;
    }
}

// Gives the bytes that it took.
static int64_t take_chunks(writer *self, chunk *first) {
    int64_t taken = 0;
    for (chunk *each = first, *next; each; each = next) {
        next = each->next;
        take_block(self, each->tape, &each->block);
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
    self->recorder = (tbx_recorder){open_tape, put, close_tape};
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
