#include "wire/match_entry.h"

#include "wire/control.h"

enum { ROW_NUMBERS = 5 };

void tbx_write_personal_entry(tbx_writer *writer, tbx_span private_values, tbx_vec view) {
    tbx_write_int(writer, TBX_MATCH_HANDLE);
    tbx_write_int(writer, TBX_PERSONAL_MASK);
    if (private_values.size)
        tbx_write_packed(writer, private_values.data, private_values.size);
    else
        tbx_write_array(writer, 0);
    tbx_write_ints(writer, view.on, 2);
}

void tbx_write_roster_entry(tbx_writer *writer, const tbx_roster_row *row) {
    tbx_write_int(writer, TBX_MATCH_HANDLE);
    tbx_write_int(writer, TBX_ROSTER_MASK);
    tbx_write_array(writer, 2);
    tbx_write_ints(writer, (int64_t[]){row->place, row->id, row->team, row->score, row->flags}, ROW_NUMBERS);
    tbx_write_text(writer, row->name);
}

static tbx_roster_row read_row(tbx_reader *reader) {
    int64_t numbers[ROW_NUMBERS];
    size_t items = tbx_read_array(reader);
    tbx_read_ints(reader, numbers, ROW_NUMBERS, INT64_MAX);
    tbx_roster_row row = {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
    tbx_span_copy(row.name, sizeof row.name, tbx_read_string(reader));
    reader->failed |=
        items < 2 || row.place < 0 || row.place >= TBX_MAX_ROSTER_ROWS || row.id < 0 || row.id > UINT32_MAX;
    if (items > 2) tbx_read_packed(reader, items - 2);
    return row;
}

tbx_match_record tbx_read_match_groups(tbx_reader *reader, uint32_t mask) {
    tbx_match_record record = {0};
    for (int group = 0; group < 32 && mask >> group; group++) {
        if (!(mask & TBX_BIT(group))) continue;
        switch (group) {
        case TBX_GROUP_VALUES: record.values = tbx_read_packed(reader, 1); break;
        case TBX_MATCH_GROUP_PRIVATE: record.private_values = tbx_read_packed(reader, 1); break;
        case TBX_MATCH_GROUP_VIEW:
            tbx_read_ints(reader, record.view.on, 2, TBX_MAX_COORDINATE_PX * TBX_PX);
            break;
        case TBX_MATCH_GROUP_ROSTER: record.row = read_row(reader); break;
        default: tbx_read_packed(reader, 1);
        }
    }
    return record;
}
