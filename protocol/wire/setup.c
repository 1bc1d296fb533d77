#include "wire/setup.h"

#include "wire/protocol.h"

enum { WALL_ONE_WAY = 1, WALL_HIDDEN = 2, WALL_NUMBERS = 5 };
enum { FIELD_DETECTS = -1 }; // a set, so it has no row among the numbers

static bool differs(const tbx_fields *fields, const tbx_fields *base, int field) {
    return tbx_field_table[field].sent && fields->values[field] != base->values[field];
}

static bool same_kinds(const tbx_kind_set *a, const tbx_kind_set *b) {
    for (size_t index = 0; index < sizeof a->bits; index++)
        if (a->bits[index] != b->bits[index]) return false;
    return true;
}

void tbx_write_fields(tbx_writer *writer, const tbx_fields *fields, const tbx_fields *base) {
    bool other_kinds = !same_kinds(&fields->detects, &base->detects);
    size_t count = other_kinds;
    for (int field = 0; field < TBX_FIELD_COUNT; field++) count += differs(fields, base, field);
    tbx_write_array(writer, 2 * count);
    for (int field = 0; field < TBX_FIELD_COUNT; field++) {
        if (!differs(fields, base, field)) continue;
        tbx_write_int(writer, field);
        tbx_write_int(writer, fields->values[field]);
    }
    if (!other_kinds) return;
    size_t size = sizeof fields->detects.bits;
    while (size > 0 && fields->detects.bits[size - 1] == 0) size--;
    tbx_write_int(writer, FIELD_DETECTS);
    tbx_write_binary(writer, fields->detects.bits, size);
}

static void read_detects(tbx_reader *reader, tbx_kind_set *set) {
    tbx_span bits = tbx_read_binary(reader);
    for (size_t index = 0; index < sizeof set->bits; index++)
        set->bits[index] = index < bits.size ? bits.data[index] : 0;
}

static int64_t read_field(tbx_reader *reader, const tbx_field_def *def, int tick_rate) {
    int64_t lowest = tbx_unit_in(def->unit, def->lowest, tick_rate);
    if (def->initial < 0) lowest = (int64_t)def->initial;
    return tbx_read_int(reader, lowest, tbx_unit_in(def->unit, def->highest, tick_rate));
}

bool tbx_read_fields(tbx_span packed, tbx_fields *fields, int tick_rate, size_t path_count) {
    if (packed.size == 0) return true;
    tbx_reader reader = tbx_reader_of(packed);
    for (size_t pairs = tbx_read_array(&reader) / 2; pairs > 0 && !reader.failed; pairs--) {
        int64_t field = tbx_read_int(&reader, FIELD_DETECTS, INT32_MAX);
        if (field == FIELD_DETECTS)
            read_detects(&reader, &fields->detects);
        else if (field >= TBX_FIELD_COUNT)
            tbx_read_packed(&reader, 1);
        else
            fields->values[field] = read_field(&reader, &tbx_field_table[field], tick_rate);
    }
    return tbx_reader_done(&reader) && (uint64_t)fields->path <= path_count;
}

static void write_vec(tbx_writer *writer, tbx_vec vector) {
    tbx_write_int(writer, vector.x);
    tbx_write_int(writer, vector.y);
}

static tbx_vec read_vec(tbx_reader *reader) {
    const tbx_fixed limit = 2 * TBX_PX * TBX_MAX_COORDINATE_PX;
    tbx_fixed x = tbx_read_int(reader, -limit, limit);
    return tbx_xy(x, tbx_read_int(reader, -limit, limit));
}

static void write_box(tbx_writer *writer, tbx_box box) {
    write_vec(writer, box.min);
    write_vec(writer, tbx_sub(box.max, box.min));
}

static tbx_box read_box(tbx_reader *reader) {
    tbx_vec corner = read_vec(reader), size = read_vec(reader);
    reader->failed |= size.x < 0 || size.y < 0;
    return tbx_box_at(corner, size);
}

void tbx_write_bounds(tbx_writer *writer, tbx_box bounds) {
    tbx_write_array(writer, 4);
    write_box(writer, bounds);
}

bool tbx_read_bounds(tbx_span packed, tbx_box *bounds) {
    tbx_reader reader = tbx_reader_of(packed);
    tbx_read_array(&reader);
    *bounds = read_box(&reader);
    return tbx_reader_done(&reader) && bounds->max.x > bounds->min.x && bounds->max.y > bounds->min.y;
}

void tbx_write_walls(tbx_writer *writer, const tbx_solid *walls, size_t count) {
    tbx_write_array(writer, WALL_NUMBERS * count);
    for (const tbx_solid *wall = walls; wall < walls + count; wall++) {
        write_box(writer, wall->box);
        tbx_write_int(writer, wall->one_way * WALL_ONE_WAY | wall->hidden * WALL_HIDDEN);
    }
}

bool tbx_read_walls(tbx_span packed, tbx_solids *walls) {
    tbx_reader reader = tbx_reader_of(packed);
    size_t count = tbx_read_array(&reader) / WALL_NUMBERS;
    if (walls->count + count > TBX_MAX_WALLS_SENT) return false;
    for (; count > 0; count--) {
        tbx_box box = read_box(&reader);
        int64_t flags = tbx_read_int(&reader, 0, INT32_MAX);
        if (reader.failed) return false;
        tbx_solids_add(
            walls, (tbx_solid){.box = box, .one_way = flags & WALL_ONE_WAY, .hidden = flags & WALL_HIDDEN});
    }
    return tbx_reader_done(&reader);
}

void tbx_write_path(tbx_writer *writer, const tbx_path *path) {
    tbx_write_array(writer, 2 * path->count);
    TBX_EACH (tbx_waypoint, waypoint, path) write_vec(writer, waypoint->at);
}

bool tbx_read_path(tbx_span packed, tbx_path *path) {
    tbx_reader reader = tbx_reader_of(packed);
    for (size_t count = tbx_read_array(&reader) / 2; count > 0; count--)
        tbx_path_extend(path, read_vec(&reader));
    return tbx_reader_done(&reader) && path->count > 0;
}
