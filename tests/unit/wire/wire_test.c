// The codec: what is written is read back, and nothing else can harm a reader.
#include "base/memory.h"
#include "base/random.h"
#include "support/test.h"
#include "wire/control.h"
#include "wire/inputs.h"
#include "wire/setup.h"
#include "wire/snapshot.h"

#include <string.h>

#define BYTES(literal) ((tbx_span){(const uint8_t *)(literal), sizeof(literal) - 1})
#define WRITER(name)                      \
    uint8_t name##_bytes[TBX_MAX_PACKET]; \
    tbx_writer name = TBX_WRITER(name##_bytes) /* NOLINT(bugprone-macro-parentheses) */

enum { RATE = 60, TICK = 70000 };

static void assert_same(tbx_span a, tbx_span b) {
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
}

// ---- One sample of each message. Each reader writes what it read to `again`.

static void write_control(tbx_writer *writer) {
    tbx_write_control(writer,
                      &(tbx_control){TBX_MSG_JOIN, .version = 1, .tick = INT64_C(1) << 40, .create = true,
                                     .name = BYTES("Zo\xc3\xab"), .resume = BYTES("\0\1\2"),
                                     .options = BYTES("\x81\xa1x\x92\xc0\xc3")});
}

static bool read_control(tbx_span bytes, tbx_writer *again) {
    tbx_control message;
    if (!tbx_read_control(bytes, &message)) return false;
    tbx_write_control(again, &message);
    return true;
}

static void write_inputs(tbx_writer *writer) {
    tbx_input_packet packet = {3, TICK, UINT32_MAX, TICK + 1, TICK + 2, TBX_INPUT_WINDOW};
    for (int index = 0; index < TBX_INPUT_WINDOW; index++)
        packet.inputs[index] =
            (tbx_input){(int16_t)(-1000 - index), -10000, 10000, -9999, UINT32_MAX, UINT16_MAX};
    tbx_write_inputs(writer, &packet);
}

static bool read_inputs(tbx_span bytes, tbx_writer *again) {
    tbx_input_packet packet;
    if (!tbx_read_inputs(bytes, &packet)) return false;
    tbx_write_inputs(again, &packet);
    return true;
}

static void write_snapshot(tbx_writer *writer) {
    WRITER(identity);
    WRITER(entries);
    WRITER(events);
    tbx_write_identity(&identity, &(tbx_identity){900, 2, 17, TBX_ROLE_BOT, BYTES("Bot 1"), 12});
    tbx_record record = {.motion = {TICK - 300, tbx_xy(-5, 4000), tbx_xy(64, 0)},
                         .exact = {TICK, tbx_xy(TBX_PX * 262144, -1), tbx_xy(0, TBX_PX)},
                         .status = {TBX_FLAG_AWAY, 3, 0, 2},
                         .score = -7,
                         .facing = tbx_xy(0, -100),
                         .body = {[TBX_BODY_NUMBERS - 1] = 9},
                         .identity = tbx_written(&identity),
                         .fields = BYTES("\x92\x04\x00"),
                         .values = BYTES("\x81\xa1x\x01"),
                         .move = tbx_xy(TBX_ONE, -7071),
                         .pose = {-3217, 5},
                         .state = BYTES("\x92\x00\x07")};
    uint32_t all = TBX_BIT(TBX_GROUP_COUNT) - 1;
    assert_int_equal(tbx_groups_in_use(&record), all);
    tbx_write_entry(&entries, TBX_MAX_ENTITIES, all, &record, TICK);
    tbx_write_entry(&entries, 4, 0, &record, TICK);
    tbx_write_event(&events, &(tbx_wire_event){TICK, TBX_ON_PICKUP, 900, 5, 10});
    tbx_write_event(&events,
                    &(tbx_wire_event){TICK, TBX_ON_CUSTOM, .name = BYTES("boom"), .data = BYTES("\x91\x01")});
    tbx_write_snapshot(writer, &(tbx_snapshot){TICK,
                                               TICK,
                                               TBX_NO_LEAD,
                                               tbx_entry_items(all) + 2,
                                               2,
                                               TICK,
                                               tbx_written(&entries),
                                               tbx_written(&events),
                                               true,
                                               {TBX_GAME_OVER, 4, TICK, .team_scores = {[7] = -1}}});
}

static bool read_snapshot(tbx_span bytes, tbx_writer *again) {
    tbx_snapshot snapshot;
    if (!tbx_read_snapshot(bytes, &snapshot)) return false;
    WRITER(entries);
    WRITER(events);
    tbx_reader reader = tbx_reader_of(snapshot.entries);
    while (reader.rest.size > 0) {
        uint32_t handle = (uint32_t)tbx_read_int(&reader, 0, TBX_MAX_ENTITIES);
        uint32_t mask = (uint32_t)tbx_read_int(&reader, 0, UINT32_MAX);
        tbx_record record = {0};
        tbx_read_groups(&reader, mask, &record, TICK);
        tbx_write_entry(&entries, handle, mask % TBX_BIT(TBX_GROUP_COUNT), &record, TICK);
        // Whatever was accepted must be safe to compute with.
        tbx_read_identity(record.identity, &(tbx_identity){0});
        tbx_coarse_place(&record.motion, INT32_MAX, TBX_MIN_TICK_RATE);
        tbx_unpack_body(&record, INT32_MAX);
    }
    if (reader.failed) return false;
    reader = tbx_reader_of(snapshot.events);
    for (size_t index = 0; index < snapshot.event_count; index++) {
        tbx_wire_event event;
        tbx_read_event(&reader, &event);
        tbx_write_event(&events, &event);
    }
    snapshot.entries = tbx_written(&entries);
    snapshot.events = tbx_written(&events);
    tbx_write_snapshot(again, &snapshot);
    return !reader.failed;
}

static void write_fields(tbx_writer *writer) {
    tbx_fields base = tbx_default_fields(RATE), fields = base;
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        fields.values[field] = tbx_unit_in(tbx_field_table[field].unit, tbx_field_table[field].highest, RATE);
    tbx_kind_set_add(&fields.detects, TBX_MAX_KINDS - 1);
    tbx_write_fields(writer, &fields, &base);
}

static bool read_fields(tbx_span bytes, tbx_writer *again) {
    tbx_fields base = tbx_default_fields(RATE), fields = base;
    if (bytes.size == 0 || !tbx_read_fields(bytes, &fields, RATE, TBX_MAX_WAYPOINTS)) return false;
    tbx_write_fields(again, &fields, &base);
    return true;
}

static void write_walls(tbx_writer *writer) {
    tbx_solid walls[] = {{.box = {tbx_xy(-TBX_PX, 0), tbx_xy(TBX_PX * 262144, 0)}, .one_way = true},
                         {.box = {tbx_xy(1, 2), tbx_xy(3, 4)}, .hidden = true}};
    tbx_write_walls(writer, walls, TBX_COUNT(walls));
}

static bool read_walls(tbx_span bytes, tbx_writer *again) {
    tbx_solids walls = {0};
    bool sound = tbx_read_walls(bytes, &walls);
    if (sound && walls.count) tbx_write_walls(again, walls.items, walls.count);
    tbx_solids_free(&walls);
    return sound;
}

static void write_path(tbx_writer *writer) {
    tbx_waypoint points[] = {{tbx_xy(0, -TBX_PX)}, {tbx_xy(TBX_PX * 262144, 5)}};
    tbx_write_path(writer, &(tbx_path){points, TBX_COUNT(points)});
}

static bool read_path(tbx_span bytes, tbx_writer *again) {
    tbx_path path = {0};
    bool sound = tbx_read_path(bytes, &path);
    tbx_write_path(again, &path);
    free(path.items);
    return sound;
}

typedef struct {
    void (*write)(tbx_writer *writer);
    bool (*read)(tbx_span bytes, tbx_writer *again);
} codec;

static const codec codecs[] = {{write_control, read_control},   {write_inputs, read_inputs},
                               {write_snapshot, read_snapshot}, {write_fields, read_fields},
                               {write_walls, read_walls},       {write_path, read_path}};

// Reads from an allocation of exactly that size, so that ASan sees a read of one byte too many.
static bool accepts(const codec *each, const uint8_t *bytes, size_t size) {
    WRITER(again);
    uint8_t *copy = size ? tbx_clone(bytes, size) : NULL;
    bool sound = each->read((tbx_span){copy, size}, &again);
    free(copy);
    return sound;
}

TEST(each_message_fits_a_packet_and_comes_back_the_same) {
    for (const codec *each = codecs; each < codecs + TBX_COUNT(codecs); each++) {
        WRITER(first);
        WRITER(again);
        each->write(&first);
        assert_false(first.overflowed);
        assert_true(each->read(tbx_written(&first), &again));
        assert_same(tbx_written(&again), tbx_written(&first));
    }
}

TEST(a_message_cut_at_any_byte_or_with_one_too_many_is_refused) {
    for (const codec *each = codecs; each < codecs + TBX_COUNT(codecs); each++) {
        WRITER(whole);
        each->write(&whole);
        for (size_t size = 0; size < whole.size; size++) assert_false(accepts(each, whole.data, size));
        tbx_write_nil(&whole);
        assert_false(accepts(each, whole.data, whole.size));
    }
}

TEST(garbled_messages_harm_no_reader) {
    tbx_random random = {1};
    for (const codec *each = codecs; each < codecs + TBX_COUNT(codecs); each++) {
        int accepted = 0, trials = 10000;
        for (int trial = 0; trial < trials; trial++) {
            WRITER(garbled);
            each->write(&garbled);
            for (int changes = trial % 10 ? 1 + trial % 3 : 200; changes > 0; changes--)
                garbled.data[tbx_random_next(&random) % garbled.size] = (uint8_t)tbx_random_next(&random);
            accepted += accepts(each, garbled.data, garbled.size);
        }
        assert_in_range(accepted, 1, trials - 1);
    }
}

TEST(a_count_past_the_bytes_left_is_refused_at_once) {
    const tbx_span heads[] = {BYTES("\xdd\xff\xff\xff\xff"), BYTES("\xdf\xff\xff\xff\xff"),
                              BYTES("\xdb\xff\xff\xff\xff"), BYTES("\xc6\xff\xff\xff\xff"),
                              BYTES("\x92\x01")};
    for (size_t index = 0; index < TBX_COUNT(heads); index++) {
        tbx_reader reader = tbx_reader_of(heads[index]);
        tbx_read_item(&reader);
        assert_true(reader.failed);
    }
}

TEST(nesting_costs_no_stack) {
    enum { DEPTH = 1 << 18 };
    uint8_t *nest = tbx_alloc(DEPTH + 1, 1);
    memset(nest, 0x91, DEPTH);
    tbx_reader reader = tbx_reader_of((tbx_span){nest, DEPTH + 1});
    assert_int_equal(tbx_read_packed(&reader, 1).size, DEPTH + 1);
    free(nest);
}

TEST(whole_numbers_of_every_width_come_back) {
    for (int bits = 0; bits < 63; bits++) {
        int64_t edge = INT64_C(1) << bits, numbers[] = {edge - 1, edge, -edge, -edge - 1, 0}, read[6];
        WRITER(writer);
        tbx_write_ints(&writer, numbers, TBX_COUNT(numbers));
        tbx_reader reader = tbx_reader_of(tbx_written(&writer));
        tbx_read_ints(&reader, read, TBX_COUNT(read), INT64_MAX);
        assert_true(tbx_reader_done(&reader));
        assert_memory_equal(read, numbers, sizeof numbers);
        assert_int_equal(read[5], 0);
    }
}

TEST(a_short_number_is_restored_across_every_wrap) {
    const int64_t wraps[] = {0, 1 << 15, 1 << 16, INT64_C(1) << 31, INT64_C(1) << 32, INT64_C(1) << 53};
    for (size_t index = 0; index < TBX_COUNT(wraps); index++)
        for (int64_t near = wraps[index] - 1; near <= wraps[index] + 1; near++)
            for (int64_t number = near - 0x8000; number < near + 0x8000; number++)
                assert_int_equal(tbx_lengthen(tbx_shorten(number), near), number);
}

TEST(equal_inputs_share_a_run) {
    tbx_input_packet packet = {.epoch = 1, .first_tick = 0x10005, .count = 3, .inputs = {{7}, {7}, {0, -1}}};
    WRITER(writer);
    tbx_write_inputs(&writer, &packet);
    assert_same(tbx_written(&writer), BYTES("\x96\x01\0\0\0\x05\x92\x92\x02\x07\x93\x01\0\xff"));
}

TEST(what_a_later_version_adds_is_passed_over) {
    tbx_control message;
    assert_true(tbx_read_control(BYTES("\x82\xa4type\xa8teleport\xa4name\x01"), &message));
    assert_int_equal(message.type, TBX_MSG_UNKNOWN);
    assert_true(tbx_read_control(BYTES("\x83\xa1?\x91\x80\xa4type\xa5pause\xa2on\xc3"), &message));
    assert_true(message.type == TBX_MSG_PAUSE && message.on);
    assert_true(tbx_read_inputs(BYTES("\x97\x01\0\0\0\0\x90\xa1?"), &(tbx_input_packet){0}));
    assert_true(tbx_read_snapshot(BYTES("\x97\0\0\0\x90\x90\x90\xa1?"), &(tbx_snapshot){0}));
    assert_true(tbx_read_fields(BYTES("\x92\x7f\xa1?"), &(tbx_fields){0}, RATE, 0));

    tbx_record record = {0};
    tbx_reader reader = tbx_reader_of(BYTES("\x92\x05\xa1?\x91\x80"));
    tbx_read_groups(&reader, TBX_BIT(TBX_GROUP_SCORE) | TBX_BIT(31), &record, TICK);
    assert_true(tbx_reader_done(&reader) && record.score == 5);
}

TEST(a_full_writer_says_so_and_can_be_rewound) {
    uint8_t buffer[4];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_int(&writer, 1);
    tbx_write_text(&writer, "long");
    assert_true(writer.overflowed);
    tbx_writer_rewind(&writer, 1);
    tbx_write_text(&writer, "ok");
    assert_false(writer.overflowed);
    assert_same(tbx_written(&writer), BYTES("\x01\xa2ok"));
}

TEST(text_is_cut_between_characters) {
    char text[4];
    tbx_span_copy(text, sizeof text, BYTES("Zo\xc3\xab"));
    assert_string_equal(text, "Zo");
}

static bool event_is_read(int64_t type, int64_t entered, int64_t left) {
    WRITER(packed);
    tbx_write_event(&packed, &(tbx_wire_event){TICK, type, .other = left, .value = entered});
    tbx_reader reader = tbx_reader_of(tbx_written(&packed));
    tbx_read_event(&reader, &(tbx_wire_event){0});
    return tbx_reader_done(&reader);
}

TEST(a_change_of_state_names_two_real_states) {
    assert_true(event_is_read(TBX_ON_STATE, TBX_LOBBY, TBX_GAME_OVER));
    assert_true(event_is_read(TBX_ON_STATE, TBX_GAME_OVER, TBX_LOBBY));
    assert_false(event_is_read(TBX_ON_STATE, TBX_STATE_COUNT, TBX_LOBBY));
    assert_false(event_is_read(TBX_ON_STATE, -1, TBX_LOBBY));
    assert_false(event_is_read(TBX_ON_STATE, TBX_LOBBY, TBX_STATE_COUNT));
    assert_false(event_is_read(TBX_ON_STATE, TBX_LOBBY, -1));
    assert_false(event_is_read(-1, TBX_LOBBY, TBX_LOBBY));
    assert_true(event_is_read(TBX_ON_PICKUP, -1, 900));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_message_fits_a_packet_and_comes_back_the_same),
        cmocka_unit_test(a_message_cut_at_any_byte_or_with_one_too_many_is_refused),
        cmocka_unit_test(garbled_messages_harm_no_reader),
        cmocka_unit_test(a_count_past_the_bytes_left_is_refused_at_once),
        cmocka_unit_test(nesting_costs_no_stack),
        cmocka_unit_test(whole_numbers_of_every_width_come_back),
        cmocka_unit_test(a_short_number_is_restored_across_every_wrap),
        cmocka_unit_test(equal_inputs_share_a_run),
        cmocka_unit_test(what_a_later_version_adds_is_passed_over),
        cmocka_unit_test(a_change_of_state_names_two_real_states),
        cmocka_unit_test(a_full_writer_says_so_and_can_be_rewound),
        cmocka_unit_test(text_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
