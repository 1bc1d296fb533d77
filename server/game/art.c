#include "game/art.h"

#include "files/files.h"
#include "game/level.h"

#include <jansson.h>
#include <sodium.h>
#include <string.h>
#include <strings.h>

enum { FORMAT_VERSION = 1, MAX_IMAGE_BYTES = 256 << 20 }; // of all images together

// A map can name any file as its image, and only these may leave the server.
static const struct {
    const char *extension, *type;
} IMAGE_TYPES[] = {{".png", "image/png"},    {".jpg", "image/jpeg"},  {".jpeg", "image/jpeg"},
                   {".gif", "image/gif"},    {".webp", "image/webp"}, {".bmp", "image/bmp"},
                   {".svg", "image/svg+xml"}};

static const char *image_type_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t index = 0; extension && index < TBX_COUNT(IMAGE_TYPES); index++)
        if (strcasecmp(extension, IMAGE_TYPES[index].extension) == 0) return IMAGE_TYPES[index].type;
    return NULL;
}

static bool read_image(const tbx_game *game, const char *file, size_t room, tbx_bytes *bytes,
                       tbx_error *error) {
    char *target = realpath(file, NULL),
         *inside = target && game->folder ? tbx_path_within(game->folder, target) : NULL;
    bool is_image = image_type_of(file) && (!target || image_type_of(target)),
         leads_outside = target && !inside;
    free(target);
    free(inside);
    if (!is_image) return TBX_FAIL(error, "%s: expected a PNG, JPEG, GIF, WebP, BMP or SVG image", file);
    if (leads_outside) return TBX_FAIL(error, "%s: it links to a file outside the game's folder", file);
    if (!tbx_file_read(file, MAX_IMAGE_BYTES, bytes, error)) return false;
    return bytes->count <= room ||
           TBX_FAIL(error, "%s: the images are past the limit of 256 MiB together", file);
}

// Returns the paths of those that can be served.
static json_t *add_images(tbx_game *game) {
    json_t *served = json_array(), *seen = json_object();
    size_t room = MAX_IMAGE_BYTES;
    TBX_EACH (tbx_level, level, &game->levels) {
        TBX_EACH (char *, path, &level->map.art.images) {
            if (json_object_get(seen, *path)) continue;
            json_object_set_new_nocheck(seen, *path, json_true());
            char *file = tbx_path_beside(game->file, *path);
            TBX_PUSH(&game->art.sources, file);
            tbx_bytes bytes = {0};
            tbx_error error;
            if (read_image(game, file, room, &bytes, &error)) {
                room -= bytes.count;
                TBX_PUSH(&game->art.files, (tbx_art_file){tbx_clone_text(*path), image_type_of(file)});
                tbx_bytes_assign(&game->art.files.items[game->art.files.count - 1].bytes, bytes.items,
                                 bytes.count);
                json_array_append_new(served, json_string(*path));
            } else {
                tbx_game_warn(game, "%s; clients draw shapes in place of this image", error.text);
            }
            free(bytes.items);
        }
    }
    json_decref(seen);
    return served;
}

static void add_json(tbx_art *art, const char *path, char *text) {
    size_t size = strlen(text);
    TBX_PUSH(&art->files,
             (tbx_art_file){tbx_clone_text(path), "application/json", {(uint8_t *)text, size, size}});
}

static void add_point(json_t *points, tbx_vec point) {
    json_array_append_new(points, json_real(tbx_to_px(point.x)));
    json_array_append_new(points, json_real(tbx_to_px(point.y)));
}

void tbx_art_add_listed_wall(tbx_level *level, const tbx_object *wall, const tbx_fields *fields) {
    json_t *walls = json_object_get(level->map.art.entry, "plain_walls");
    if (!walls || !fields->visible) return;
    json_t *points = json_array();
    const char *type = wall->points.count ? (wall->closed ? "polygon" : "polyline")
                       : fields->radius   ? "circle"
                                          : "box";
    TBX_EACH (const tbx_vec, point, &wall->points) add_point(points, *point);
    if (wall->points.count == 0) {
        add_point(points, wall->at);
        add_point(points, tbx_add(wall->at, tbx_size_of(fields)));
    }
    json_array_append_new(walls, json_pack("{ss sb so}", "type", type, "one_way",
                                           fields->solid == TBX_SOLID_TOP, "points", points));
}

// Maps lie at the top, so that their images' paths are the same from the map and from the game's folder.
static json_t *add_levels(tbx_game *game) {
    json_t *levels = json_array();
    TBX_EACH (tbx_level, level, &game->levels) {
        tbx_map_art *map = &level->map.art;
        if (!map->json) continue;
        char path[32];
        snprintf(path, sizeof path, "level-%d.json", (int)(level - game->levels.items) + 1);
        json_t *entry = json_pack("{ss ss}", "name", level->name, "map", path);
        json_object_update(entry, map->entry);
        if (!game->kinds.items[TBX_KIND_WALL].fields.visible)
            json_array_clear(json_object_get(entry, "plain_walls"));
        json_array_append_new(levels, entry);
        add_json(&game->art, path, map->json);
        map->json = NULL;
    }
    return levels;
}

static void take_digest(tbx_art *art, const json_t *index) {
    crypto_generichash_state state;
    uint8_t digest[sizeof art->digest / 2];
    char *text = json_dumps(index, JSON_COMPACT);
    crypto_generichash_init(&state, NULL, 0, sizeof digest);
    crypto_generichash_update(&state, (const uint8_t *)text, strlen(text));
    TBX_EACH (tbx_art_file, file, &art->files)
        crypto_generichash_update(&state, file->bytes.items, file->bytes.count);
    crypto_generichash_final(&state, digest, sizeof digest);
    sodium_bin2hex(art->digest, sizeof art->digest, digest, sizeof digest);
    free(text);
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const tbx_art_file *)a)->path, ((const tbx_art_file *)b)->path);
}

void tbx_art_load(tbx_game *game) {
    tbx_art *art = &game->art;
    json_t *images = add_images(game);
    json_t *index =
        json_pack("{si so so}", "version", FORMAT_VERSION, "levels", add_levels(game), "images", images);
    take_digest(art, index);
    json_object_set_new(index, "digest", json_string(art->digest));
    add_json(art, "index.json", json_dumps(index, JSON_COMPACT | JSON_REAL_PRECISION(15)));
    json_decref(index);
    TBX_SORT(&art->files, by_path);
}

void tbx_art_free(tbx_art *art) {
    TBX_EACH (tbx_art_file, file, &art->files) {
        free(file->path);
        free(file->bytes.items);
    }
    free(art->files.items);
    tbx_texts_free(&art->sources);
}

const tbx_art_file *tbx_art_find(const tbx_art *art, const char *path) {
    if (art->files.count == 0) return NULL;
    return bsearch(&(tbx_art_file){(char *)path}, art->files.items, art->files.count, sizeof(tbx_art_file),
                   by_path);
}
