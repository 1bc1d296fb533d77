// Finds, reads and remembers the files of a level.
#include "game/tiled/library.h"

#include "game/files/files.h"
#include "game/tiled/parse.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 256 << 20 };

void *tbx_library_alloc(tbx_library *library, size_t count, size_t size) {
    void *memory = tbx_alloc(count, size);
    TBX_PUSH(&library->memory, memory);
    return memory;
}

// `reason` begins with the file's path.
static void refuse_file(tbx_library *library, const tbx_node *from, const char *type, const char *reason) {
    if (from) {
        tbx_report_fail(from, "cannot read the %s %s", type, reason);
        return;
    }
    library->report.failed = true;
    tbx_error_set(library->report.error, "%s", reason);
}

static tbx_document *read_document(tbx_library *library, const tbx_node *from, const char *path,
                                   const char *type) {
    tbx_document *document = tbx_library_alloc(library, 1, sizeof *document);
    tbx_texts *files = &library->report.map->files;
    TBX_PUSH(files, tbx_clone_text(path));
    document->root = (tbx_node){&library->report, files->items[files->count - 1]};
    TBX_PUSH(&library->documents, document);

    tbx_bytes text = {0};
    tbx_error reason;
    if (!tbx_file_read(path, MAX_FILE_BYTES, &text, &reason)) {
        refuse_file(library, from, type, reason.text);
    } else if (tbx_report_spend(&document->root, TBX_BUDGET_UNPACKED_BYTES, text.count)) {
        document->root.json = tbx_tree_parse(&document->root, &text);
    }
    free(text.items);
    return document;
}

static tbx_document *find_document(tbx_library *library, const tbx_node *from, const char *path,
                                   const char *type) {
    struct stat status;
    if (stat(path, &status) != 0) {
        tbx_error reason;
        tbx_error_set(&reason, "%s: %s", path, strerror(errno));
        refuse_file(library, from, type, reason.text);
        return NULL;
    }
    // Not by path: one file has many, such as "a.tx" and "../maps/a.tx".
    char identity[48];
    snprintf(identity, sizeof identity, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    const json_t *index = json_object_get(library->index_by_file, identity);
    if (index) return library->documents.items[json_integer_value(index)];
    if (!library->index_by_file) library->index_by_file = json_object();
    json_object_set_new(library->index_by_file, identity, json_integer((json_int_t)library->documents.count));
    return read_document(library, from, path, type);
}

tbx_document *tbx_library_open(tbx_library *library, const tbx_node *from, const char *name,
                               const char *type) {
    if (library->report.failed) return NULL;
    char *path = from ? tbx_path_beside(from->file, name) : tbx_clone_text(name);
    tbx_document *document = find_document(library, from, path, type);
    free(path);
    if (!document || library->report.failed) return NULL;

    // Old JSON does not say what it is. Its first use settles that, and so what `meaning` points to.
    if (!tbx_node_text(&document->root, "type", NULL))
        json_object_set_new(document->root.json, "type", json_string(type));
    const char *found = tbx_node_text(&document->root, "type", type);
    if (strcmp(found, type) != 0)
        tbx_report_fail(&document->root, "expected a %s, found a %.40s", type, found);
    return library->report.failed ? NULL : document;
}

void tbx_library_free(tbx_library *library) {
    TBX_EACH (tbx_document *, document, &library->documents) json_decref((*document)->root.json);
    TBX_EACH (void *, memory, &library->memory) free(*memory);
    free(library->documents.items);
    free(library->memory.items);
    free(library->tile_boxes.items);
    json_decref(library->index_by_file);
    tbx_words_free(&library->words);
    tbx_report_close(&library->report);
}
