// Finds, reads and caches the files of a map.
#include "game/tiled/file_cache.h"

#include "files/files.h"
#include "game/tiled/parse.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 256 << 20 };

void *tbx_file_cache_alloc(tbx_file_cache *cache, size_t count, size_t size) {
    void *memory = tbx_alloc(count, size);
    TBX_PUSH(&cache->memory, memory);
    return memory;
}

// `reason` begins with the file's path.
static void refuse_file(tbx_file_cache *cache, const tbx_node *from, const char *type, const char *reason) {
    if (from) {
        tbx_report_fail(from, "cannot read the %s %s", type, reason);
        return;
    }
    cache->report.failed = true;
    tbx_error_set(cache->report.error, "%s", reason);
}

static tbx_document *read_document(tbx_file_cache *cache, const tbx_node *from, const char *path,
                                   const char *type) {
    tbx_document *document = tbx_file_cache_alloc(cache, 1, sizeof *document);
    tbx_texts *files = &cache->report.map->files;
    TBX_PUSH(files, tbx_clone_text(path));
    document->root = (tbx_node){&cache->report, files->items[files->count - 1]};
    TBX_PUSH(&cache->documents, document);

    tbx_bytes text = {0};
    tbx_error reason;
    if (!tbx_file_read(path, MAX_FILE_BYTES, &text, &reason)) {
        refuse_file(cache, from, type, reason.text);
    } else if (tbx_report_spend(&document->root, TBX_BUDGET_UNPACKED_BYTES, text.count)) {
        document->root.json = tbx_tree_parse(&document->root, &text);
    }
    free(text.items);
    return document;
}

static tbx_document *find_document(tbx_file_cache *cache, const tbx_node *from, const char *path,
                                   const char *type) {
    struct stat status;
    if (stat(path, &status) != 0) {
        tbx_error reason;
        tbx_error_set(&reason, "%s: %s", path, strerror(errno));
        refuse_file(cache, from, type, reason.text);
        return NULL;
    }
    // The key is the file's identity, since one file has many paths, such as "a.tx" and "../maps/a.tx".
    char identity[48];
    snprintf(identity, sizeof identity, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    const json_t *index = json_object_get(cache->index_by_file, identity);
    if (index) return cache->documents.items[json_integer_value(index)];
    if (!cache->index_by_file) cache->index_by_file = json_object();
    json_object_set_new(cache->index_by_file, identity, json_integer((json_int_t)cache->documents.count));
    return read_document(cache, from, path, type);
}

tbx_document *tbx_file_cache_open(tbx_file_cache *cache, const tbx_node *from, const char *name,
                                  const char *type) {
    if (cache->report.failed) return NULL;
    char *path = from ? tbx_path_beside(from->file, name) : tbx_clone_text(name);
    tbx_document *document = find_document(cache, from, path, type);
    free(path);
    if (!document || cache->report.failed) return NULL;

    // Old JSON files have no "type". The first use sets it, which fixes the type that `parsed` points to.
    if (!tbx_node_text(&document->root, "type", NULL))
        json_object_set_new(document->root.json, "type", json_string(type));
    const char *found = tbx_node_text(&document->root, "type", type);
    if (strcmp(found, type) != 0)
        tbx_report_fail(&document->root, "expected a %s, found a %.40s", type, found);
    return cache->report.failed ? NULL : document;
}

void tbx_file_cache_free(tbx_file_cache *cache) {
    TBX_EACH (tbx_document *, document, &cache->documents) json_decref((*document)->root.json);
    TBX_EACH (void *, memory, &cache->memory) free(*memory);
    free(cache->documents.items);
    free(cache->memory.items);
    tbx_wall_parts_free(&cache->tile_walls);
    json_decref(cache->index_by_file);
    tbx_dictionary_free(&cache->dictionary);
    tbx_report_close(&cache->report);
}
