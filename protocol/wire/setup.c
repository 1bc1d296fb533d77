#include "wire/setup.h"

#include "wire/protocol.h"

enum { WALL_ONE_WAY = 1, WALL_HIDDEN = 2, WALL_ROUND = 4, WALL_NUMBERS = 5 };

// Values that have no row in the fields' table. A client of simulation version 1 passes over those from
// 1,000, and would refuse `solid = "after_exit"`, or misplace a path with a phase. So it reads the first as a
// plain solid, and the second as having no path.
enum { FIELD_DETECTS = -1, FIELD_PUSHES = 1000, FIRST_EXTRA = 1001 };
enum { EXTRA_AFTER_EXIT, EXTRA_PHASED_PATH, EXTRA_PATH_PHASE, EXTRA_COUNT };

typedef struct {
    tbx_fields fields;
    int64_t extras[EXTRA_COUNT];
} wire_fields;

static wire_fields to_wire(const tbx_fields *fields) {
    wire_fields wire = {
        *fields,
        {fields->solid == TBX_SOLID_AFTER_EXIT, fields->path_phase ? fields->path : 0, fields->path_phase}};
    if (wire.extras[EXTRA_AFTER_EXIT]) wire.fields.solid = TBX_SOLID_YES;
    if (wire.extras[EXTRA_PHASED_PATH]) wire.fields.path = 0;
    return wire;
}

static tbx_fields from_wire(const wire_fields *wire) {
    tbx_fields fields = wire->fields;
    if (wire->extras[EXTRA_AFTER_EXIT]) fields.solid = TBX_SOLID_AFTER_EXIT;
    if (wire->extras[EXTRA_PHASED_PATH]) fields.path = wire->extras[EXTRA_PHASED_PATH];
    fields.path_phase = wire->extras[EXTRA_PATH_PHASE];
    return fields;
}

// These two return how many items the difference takes, and write it unless `writer` is NULL.
static size_t write_number(tbx_writer *writer, int field, int64_t value, int64_t base) {
    if (value == base) return 0;
    if (writer) tbx_write_int(writer, field);
    if (writer) tbx_write_int(writer, value);
    return 2;
}

static size_t write_kinds(tbx_writer *writer, int field, const tbx_kind_set *set, const tbx_kind_set *base) {
    if (memcmp(set, base, sizeof *set) == 0) return 0;
    size_t size = sizeof set->bits;
    while (size > 0 && set->bits[size - 1] == 0) size--;
    if (writer) tbx_write_int(writer, field);
    if (writer) tbx_write_binary(writer, set->bits, size);
    return 2;
}

static size_t write_differences(tbx_writer *writer, const wire_fields *now, const wire_fields *base) {
    size_t items = 0;
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        if (tbx_field_table[field].sent || now->fields.fully_sent)
            items += write_number(writer, field, now->fields.values[field], base->fields.values[field]);
    items += write_kinds(writer, FIELD_DETECTS, &now->fields.detects, &base->fields.detects);
    items += write_kinds(writer, FIELD_PUSHES, &now->fields.pushes, &base->fields.pushes);
    for (int extra = 0; extra < EXTRA_COUNT; extra++)
        items += write_number(writer, FIRST_EXTRA + extra, now->extras[extra], base->extras[extra]);
    return items;
}

void tbx_write_fields(tbx_writer *writer, const tbx_fields *fields, const tbx_fields *base) {
    const wire_fields now = to_wire(fields), before = to_wire(base);
    tbx_write_array(writer, write_differences(NULL, &now, &before));
    write_differences(writer, &now, &before);
}

static void read_kinds(tbx_reader *reader, tbx_kind_set *set) {
    tbx_span bits = tbx_read_binary(reader);
    for (size_t index = 0; index < sizeof set->bits; index++)
        set->bits[index] = index < bits.size ? bits.data[index] : 0;
}

static int64_t read_field(tbx_reader *reader, const tbx_field_def *def, int tick_rate) {
    int64_t lowest =
        tbx_min(tbx_unit_in(def->unit, def->lowest, tick_rate), tbx_field_default(def, tick_rate));
    return tbx_read_int(reader, lowest, tbx_unit_in(def->unit, def->highest, tick_rate));
}

bool tbx_read_fields(tbx_span packed, tbx_fields *fields, int tick_rate, size_t path_count) {
    if (packed.size == 0) return true;
    tbx_reader reader = tbx_reader_of(packed);
    wire_fields wire = to_wire(fields);
    for (size_t pairs = tbx_read_array(&reader) / 2; pairs > 0 && !reader.failed; pairs--) {
        int64_t field = tbx_read_int(&reader, FIELD_DETECTS, INT32_MAX);
        if (field == FIELD_DETECTS || field == FIELD_PUSHES)
            read_kinds(&reader, field == FIELD_DETECTS ? &wire.fields.detects : &wire.fields.pushes);
        else if (field < TBX_FIELD_COUNT)
            wire.fields.values[field] = read_field(&reader, &tbx_field_table[field], tick_rate);
        else if (field >= FIRST_EXTRA && field < FIRST_EXTRA + EXTRA_COUNT)
            wire.extras[field - FIRST_EXTRA] = tbx_read_int(&reader, 0, INT64_MAX / 2);
        else
            tbx_read_packed(&reader, 1);
    }
    *fields = from_wire(&wire);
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
        tbx_write_int(writer,
                      wall->one_way * WALL_ONE_WAY | wall->hidden * WALL_HIDDEN | wall->round * WALL_ROUND);
    }
}

bool tbx_read_walls(tbx_span packed, tbx_solids *walls) {
    tbx_reader reader = tbx_reader_of(packed);
    size_t count = tbx_read_array(&reader) / WALL_NUMBERS;
    if (walls->count + count > TBX_MAX_WALLS_SENT || walls->polygons.count > 0) return false;
    for (; count > 0; count--) {
        tbx_box box = read_box(&reader);
        int64_t flags = tbx_read_int(&reader, 0, INT32_MAX);
        if (reader.failed) return false;
        tbx_solids_add(walls, (tbx_solid){.box = box,
                                          .one_way = flags & WALL_ONE_WAY,
                                          .hidden = flags & WALL_HIDDEN,
                                          .round = flags & WALL_ROUND});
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
