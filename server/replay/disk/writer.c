#include "replay/disk/writer.h"

#include "replay/disk/replay_files.h"
#include "replay/head.h"
#include "threads/queue.h"
#include "wire/control.h"

#include <string.h>
#include <uv.h>

enum {
    MAX_QUEUED = 64 << 20,
    MAX_UNWRITTEN = 64 << 20,
    MAX_EARLIER_JOURNAL = 4 << 20,
    MAX_EARLIER_JOURNALS = 64 << 20
};
enum { POLL_NS = 100 * 1000 * 1000 }; // the thread polls, which saves each tick a system call
enum { SLOW_DISK_MS = 5000 };
enum { CLOSE_STREAM, MARK, RESUME }; // in place of a block's type

struct tbx_replay_stream {
    // Used only by the match's thread
    bool was_queued, in_file, lost_journal;
    // Used only by the writer's thread
    tbx_replay_file *file;
    bool file_has_journal;
    tbx_bytes earlier_journal; // the journal so far, packed
    const char *no_journal;    // why `earlier_journal` was dropped, or NULL
};

// A queue item's header. The payload is the block's bytes.
typedef struct {
    tbx_replay_stream *stream;
    tbx_block block;
    tbx_replay_mark *mark;
} queued_block;

typedef struct {
    tbx_recorder recorder;
    tbx_replay_options options;
    uv_thread_t thread;

    tbx_queue queue;
    _Atomic uint64_t slow_at_ns; // the disk is reported as slow if the writer is still busy at this time

    // Used only by the writer's thread
    tbx_replay_files files;
    tbx_bytes packed;
    TBX_ARRAY(tbx_replay_mark *) marks; // that are done after the next write
    int64_t earlier_journal_count, earlier_journal_bytes;
} writer;

// A forced block always fits. Each follows a block that was not forced, so the queue stays bounded.
static bool enqueue(writer *self, tbx_replay_stream *stream, const tbx_block *block, bool forced) {
    size_t cost = forced ? 0 : sizeof(queued_block) + block->bytes.size;
    bool is_last =
        (int)block->type == CLOSE_STREAM; // the writer may free the stream as soon as this is pushed
    bool fits = tbx_queue_push(&self->queue, &(tbx_queue_item){&(queued_block){stream, *block},
                                                               block->bytes.data, block->bytes.size, cost});
    if (fits && !is_last) stream->was_queued = true;
    uint64_t slow_at_ns = self->slow_at_ns;
    if (uv_hrtime() >= slow_at_ns &&
        atomic_compare_exchange_strong(&self->slow_at_ns, &slow_at_ns, UINT64_MAX))
        tbx_report_slow_disk(&self->files);
    return fits;
}

static tbx_replay_stream *open_stream(tbx_recorder *recorder) {
    (void)recorder;
    return tbx_alloc(1, sizeof(tbx_replay_stream));
}

static void put(tbx_recorder *recorder, tbx_replay_stream *stream, const tbx_block *block) {
    writer *self = (writer *)recorder;
    bool begins = block->type == TBX_BLOCK_HEAD, ends = block->type == TBX_BLOCK_END,
         is_journal = tbx_is_journal_block(block->type);
    if (is_journal ? stream->lost_journal : !begins && !stream->in_file) return;
    bool may_follow =
        !begins || !stream->lost_journal || enqueue(self, stream, &(tbx_block){TBX_BLOCK_NO_JOURNAL}, false);
    if (may_follow && enqueue(self, stream, block, ends)) {
        stream->in_file = begins || (stream->in_file && !ends);
        return;
    }
    if (stream->in_file)
        enqueue(self, stream, &(tbx_block){TBX_BLOCK_END, 0, tbx_span_of(TBX_ENDING_DISK)}, true);
    if (stream->in_file || begins) tbx_report_cut_replay(&self->files, "too much is waiting for a slow disk");
    stream->in_file = false;
    stream->lost_journal |= is_journal;
}

static void close_stream(tbx_recorder *recorder, tbx_replay_stream *stream) {
    if (stream->was_queued)
        enqueue((writer *)recorder, stream, &(tbx_block){(tbx_block_type)CLOSE_STREAM}, true);
    else
        free(stream);
}

static void enqueue_mark(tbx_recorder *recorder, tbx_replay_stream *stream, int type, tbx_replay_mark *mark) {
    tbx_queue *queue = &((writer *)recorder)->queue;
    mark->references++;
    stream->was_queued = true;
    tbx_queue_push(queue, &(tbx_queue_item){&(queued_block){stream, {(tbx_block_type)type}, mark}});
    tbx_queue_wake(queue);
}

static void mark_stream(tbx_recorder *recorder, tbx_replay_stream *stream, tbx_replay_mark *mark) {
    if (stream->lost_journal) enqueue((writer *)recorder, stream, &(tbx_block){TBX_BLOCK_NO_JOURNAL}, true);
    enqueue_mark(recorder, stream, MARK, mark);
}

static void resume_stream(tbx_recorder *recorder, tbx_replay_stream *stream, tbx_replay_mark *mark) {
    stream->in_file = mark->id[0];
    enqueue_mark(recorder, stream, RESUME, mark);
}

static tbx_span pack(writer *self, const tbx_block *block) {
    self->packed.count = 0;
    if (block->type == TBX_BLOCK_HEAD) tbx_pack_signature(&self->packed);
    tbx_pack_block(&self->files.packer, block, &self->packed);
    return (tbx_span){self->packed.items, self->packed.count};
}

static void drop_earlier_journal(writer *self, tbx_replay_stream *stream, const char *why) {
    self->earlier_journal_count -= stream->earlier_journal.count > 0;
    self->earlier_journal_bytes -= (int64_t)stream->earlier_journal.count;
    free(stream->earlier_journal.items);
    stream->earlier_journal = (tbx_bytes){0};
    if (!stream->no_journal) stream->no_journal = why;
}

static void take_journal(writer *self, tbx_replay_stream *stream, const tbx_block *block) {
    bool for_file = stream->file && stream->file_has_journal;
    if (!for_file && stream->no_journal) return;
    tbx_span packed = pack(self, block);
    if (for_file) tbx_replay_files_add(&self->files, stream->file, packed);
    if (stream->no_journal) return;
    self->earlier_journal_count += stream->earlier_journal.count == 0;
    self->earlier_journal_bytes += (int64_t)packed.size;
    tbx_bytes_append(&stream->earlier_journal, packed.data, packed.size);
    int64_t size = (int64_t)stream->earlier_journal.count;
    bool is_among_largest = size >= self->earlier_journal_bytes / self->earlier_journal_count;
    if (size > self->options.max_earlier_journal)
        drop_earlier_journal(self, stream,
                             "the inputs of its match's earlier rounds were past the limit for one match");
    else if (self->earlier_journal_bytes > self->options.max_earlier_journals && is_among_largest)
        drop_earlier_journal(self, stream,
                             "the inputs of earlier rounds were past the limit for all matches together");
}

// A stream that resumed in a file has no end for it, if its checkpoint then proves unsound.
static void abandon_file(writer *self, const tbx_replay_stream *stream) {
    tbx_block end = {TBX_BLOCK_END, 0, tbx_span_of(TBX_ENDING_ABANDONED)};
    if (stream->file) tbx_replay_files_release(&self->files, stream->file, &end);
}

static void begin_file(writer *self, tbx_replay_stream *stream, const tbx_block *block) {
    tbx_replay_head head;
    tbx_error unused;
    tbx_head_read(block, &head, &unused);
    abandon_file(self, stream);
    stream->file = tbx_replay_files_begin(&self->files, head.id);
    stream->file_has_journal = !stream->no_journal;
    tbx_replay_files_add(&self->files, stream->file, pack(self, block));
    tbx_replay_files_add(
        &self->files, stream->file,
        stream->no_journal
            ? pack(self, &(tbx_block){TBX_BLOCK_NO_JOURNAL, 0, tbx_span_of(stream->no_journal)})
            : (tbx_span){stream->earlier_journal.items, stream->earlier_journal.count});
}

static void take_block(writer *self, tbx_replay_stream *stream, const tbx_block *block) {
    switch ((int)block->type) {
    case TBX_BLOCK_HEAD: begin_file(self, stream, block); break;
    case TBX_BLOCK_ACCOUNT:
    case TBX_BLOCK_JOURNAL: take_journal(self, stream, block); break;
    case TBX_BLOCK_NO_JOURNAL:
        drop_earlier_journal(self, stream, "a slow disk lost inputs of its match");
        break;
    case TBX_BLOCK_END:
        tbx_replay_files_release(&self->files, stream->file, block);
        stream->file = NULL;
        break;
    case CLOSE_STREAM:
        abandon_file(self, stream);
        drop_earlier_journal(self, stream, NULL);
        free(stream);
        break;
    default:
        if (stream->file->has_ended || (block->type == TBX_BLOCK_HASHES && !stream->file_has_journal)) break;
        tbx_replay_files_add(&self->files, stream->file, pack(self, block));
        stream->file->is_playable |= block->type == TBX_BLOCK_VIEW && !stream->file->has_ended;
    }
}

static void take_mark(writer *self, const tbx_replay_stream *stream, tbx_replay_mark *mark) {
    const tbx_replay_file *file = stream->file;
    if (file && file->is_playable && !file->has_ended) {
        tbx_span_copy(mark->id, sizeof mark->id, tbx_span_of(file->id));
        mark->file_bytes = file->written + (int64_t)file->unwritten.count;
        mark->file_has_journal = stream->file_has_journal;
    }
    mark->has_earlier_journal = !stream->no_journal;
    tbx_bytes_assign(&mark->earlier_journal, stream->earlier_journal.items, stream->earlier_journal.count);
    TBX_PUSH(&self->marks, mark);
}

static void take_resume(writer *self, tbx_replay_stream *stream, tbx_replay_mark *mark) {
    if (mark->id[0]) stream->file = tbx_replay_files_resume(&self->files, mark->id, mark->file_bytes);
    stream->file_has_journal = mark->file_has_journal;
    if (!mark->has_earlier_journal) stream->no_journal = "the inputs from before a restart were not kept";
    tbx_bytes_assign(&stream->earlier_journal, mark->earlier_journal.items, mark->earlier_journal.count);
    self->earlier_journal_count += stream->earlier_journal.count > 0;
    self->earlier_journal_bytes += (int64_t)stream->earlier_journal.count;
    tbx_replay_mark_release(mark);
}

static void take_item(void *self, const tbx_queue_item *item) {
    queued_block queued = *(const queued_block *)item->header;
    queued.block.bytes.data = item->payload;
    if (!queued.mark)
        take_block(self, queued.stream, &queued.block);
    else if ((int)queued.block.type == MARK)
        take_mark(self, queued.stream, queued.mark);
    else
        take_resume(self, queued.stream, queued.mark);
}

static void write_replays(void *context) {
    writer *self = context;
    for (bool is_open = true; is_open;) {
        is_open = tbx_queue_sleep(&self->queue, POLL_NS);
        self->slow_at_ns = uv_hrtime() + (uint64_t)self->options.slow_disk_ms * 1000000;
        tbx_queue_release(&self->queue, tbx_queue_read(&self->queue, take_item, self));
        tbx_replay_files_write(&self->files);
        TBX_EACH (tbx_replay_mark *, mark, &self->marks) {
            (*mark)->is_done = true;
            tbx_replay_mark_release(*mark);
        }
        self->marks.count = 0;
    }
    tbx_replay_files_close(&self->files);
}

static int64_t given_or(int64_t given, int64_t usual) {
    return given ? given : usual;
}

tbx_recorder *tbx_replay_writer_open(const tbx_hub *hub, const tbx_replay_options *options,
                                     tbx_error *error) {
    writer *self = tbx_alloc(1, sizeof *self);
    self->recorder = (tbx_recorder){open_stream, put, close_stream, mark_stream, resume_stream};
    // Each file repeats the earlier rounds' journal, so its limit shrinks with the folder's to leave room for
    // the rounds themselves.
    self->options = (tbx_replay_options){
        tbx_clone_text(options->folder),
        options->max_bytes,
        given_or(options->max_queued, MAX_QUEUED),
        given_or(options->max_unwritten, MAX_UNWRITTEN),
        given_or(options->max_earlier_journal, tbx_min(MAX_EARLIER_JOURNAL, options->max_bytes / 8)),
        given_or(options->max_earlier_journals, MAX_EARLIER_JOURNALS),
        given_or(options->slow_disk_ms, SLOW_DISK_MS)};
    self->files =
        (tbx_replay_files){hub, self->options.folder, options->max_bytes, self->options.max_unwritten};
    self->slow_at_ns = UINT64_MAX;
    if (!tbx_replay_files_open(&self->files, error)) {
        free((char *)self->options.folder);
        free(self);
        return NULL;
    }
    tbx_queue_init(&self->queue, sizeof(queued_block), (size_t)self->options.max_queued);
    if (uv_thread_create(&self->thread, write_replays, self)) abort();
    return &self->recorder;
}

void tbx_replay_writer_close(tbx_recorder *recorder) {
    writer *self = (writer *)recorder;
    if (!self) return;
    tbx_queue_close(&self->queue);
    uv_thread_join(&self->thread);
    tbx_queue_free(&self->queue);
    free(self->packed.items);
    free(self->marks.items);
    free((char *)self->options.folder);
    free(self);
}
