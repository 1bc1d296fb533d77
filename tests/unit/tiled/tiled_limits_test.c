// Wrong and oversized maps get an error that says where and what; maps at a limit load.
#include "files/files.h"
#include "maps.h"
#include "support/scratch.h"

#include <sodium.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zstd.h>

#define OPEN_MAP "<map width='2' height='2' tilewidth='16' tileheight='16'>"
#define PACKED(compression, text) \
    TMX(LAYER("a", "<data encoding='base64' compression='" compression "'>" text "</data>"))

enum { LARGEST_SIDE = 4096 };

// The largest layer, after `before`. Every other cell holds `gid`; `stagger` shifts the odd rows.
static const char *largest_map(const char *before, uint8_t gid, size_t stagger) {
    size_t count = (size_t)LARGEST_SIDE * LARGEST_SIDE, room = ZSTD_compressBound(count * 4);
    uint8_t *cells = tbx_alloc(count, 4), *packed = tbx_alloc(room, 1);
    for (size_t i = 0; i < count; i++) cells[i * 4] = (i + i / LARGEST_SIDE * stagger) % 2 ? 0 : gid;
    size_t size = ZSTD_compress(packed, room, cells, count * 4, 1);
    assert_false(ZSTD_isError(size));
    char *encoded = tbx_alloc(size, 2);
    sodium_bin2base64(encoded, size * 2, packed, size, sodium_base64_VARIANT_ORIGINAL);
    const char *text = repeated("<map width='4096' height='4096' tilewidth='64' tileheight='64'>", before, 1,
                                "<layer name='walls'><data encoding='base64' compression='zstd'>");
    text = repeated(text, encoded, 1, "</data></layer></map>");
    free(cells);
    free(packed);
    free(encoded);
    return text;
}

TEST(other_orientations_are_refused_by_name) {
    assert_contains(refusal("<map orientation='isometric'/>"), "isometric maps are not supported");
    assert_contains(refusal("<map orientation='staggered'/>"), "staggered maps are not supported");
    assert_contains(refusal("{'orientation':'hexagonal'}"), "hexagonal maps are not supported");
}

TEST(a_file_that_is_no_map_is_refused_with_its_line) {
    assert_contains(refusal(""), "level.map:1: expected Tiled's XML or JSON");
    assert_contains(refusal("<map>\n\n<layer></map>"),
                    "level.map:3: expected Tiled's XML or JSON: mismatched");
    assert_contains(refusal("{\n'width':}"), "level.map:2: expected valid JSON");
    assert_contains(refusal("<html/>"), "no <map>");
    assert_contains(refusal("<tileset/>"), "expected a map, found a tileset");
    assert_contains(refusal("{}"), "expected \"width\"");
    assert_contains(refusal(TMJ("'layers':[1]")), "\"layers\": expected a list of objects");
    assert_contains(refusal_of_file(scratch_folder()), "expected a regular file");
}

TEST(a_map_cannot_have_a_pipe_a_device_or_the_kernel_read) {
    char pipe[1024];
    snprintf(pipe, sizeof pipe, "%s/pipe.tsx", scratch_folder());
    assert_int_equal(mkfifo(pipe, 0600), 0);
    assert_contains(refusal(TMX("<tileset firstgid='1' source='pipe.tsx'/>")), "expected a regular file");
    assert_contains(refusal(TMX("<tileset firstgid='1' source='/dev/zero'/>")), "expected a regular file");
#ifdef __linux__
    tbx_bytes text = {0};
    assert_true(tbx_file_read("/proc/self/status", 1 << 20, &text, &(tbx_error){0}));
    assert_true(text.count == 0 && text.items[0] == 0);
    free(text.items);
#endif
}

TEST(a_missing_file_is_named_with_what_refers_to_it) {
    const char *error = refusal(TMX("\n<tileset firstgid='1' source='absent.tsx'/>"));
    assert_contains(error, "level.map:2: tileset: cannot read the tileset");
    assert_contains(error, "absent.tsx: No such file");
    assert_contains(refusal(TMX(OBJECTS("", "<object template='absent.tx'/>"))), "absent.tx: No such file");
    assert_contains(refusal(TMX("<tileset source='level.map'/>")), "expected a tileset, found a map");
}

TEST(numbers_must_be_finite_and_in_range) {
    assert_contains(refusal(TMX(OBJECTS("", "\n<object id='4' name='a' x='nan'/>"))),
                    "level.map:2: object 4 \"a\": \"x\": expected a number from");
    assert_contains(refusal(TMJ("'layers':[{'type':'objectgroup','objects':[{'id':4,'width':1e300}]}]")),
                    "level.map: object 4: \"width\": expected a number from");
    assert_contains(refusal(TMX(OBJECTS("", "<object y='1,5'/>"))), "found \"1,5\"");
    assert_contains(refusal(TMX(OBJECTS("", "<object><polygon points='0,0 inf,0'/></object>"))),
                    "found \"inf\"");
    assert_contains(refusal(TMX(OBJECTS("", "<object><polygon points='0,0 5'/></object>"))), "no comma");
    assert_contains(refusal(TMX(OBJECTS("", "<object gid='-1'/>"))), "\"gid\": expected a whole number");
    assert_contains(refusal(TMX(OBJECTS("walls", SQUARE("x='1048576'", "")))), "px from the origin");
    assert_contains(refusal(TMX(OBJECTS("gems", SQUARE("x='1048576'", "")))), "px from the origin");
}

TEST(data_must_have_one_gid_for_each_cell) {
    assert_contains(refusal(TMX(LAYER("a", CSV("1,1,1")))), "layer \"a\": \"data\": expected 4 cells");
    assert_contains(refusal(TMX(LAYER("a", CSV("1,1,1,1,1")))), "found 5");
    assert_contains(refusal(TMX(LAYER("a", CSV("1,,1,1")))), "cell 2: expected a whole number");
    assert_contains(refusal(TMX(LAYER("a", CSV("1,1,4294967296,1")))), "cell 3");
    assert_contains(refusal(TMJ("'layers':[{'type':'tilelayer','data':[1,1,1,-1]}]")), "cell 4");
    assert_contains(refusal(TMX(LAYER("a", ""))), "expected \"data\"");
    assert_contains(refusal(PACKED("zlib", "eJxjZIAARgaGBgAAnACD")), "expected 16 bytes, 4 a cell, found 12");
}

TEST(damaged_or_unknown_packing_is_refused) {
    assert_contains(refusal(PACKED("zlib", "eJxjZIAARgaG")), "damaged");
    assert_contains(refusal(PACKED("zstd", "AAAAAAAA")), "damaged");
    assert_contains(refusal(PACKED("", "!!!!")), "expected base64");
    assert_contains(refusal(PACKED("lzma", "AAAA")), "expected zlib, gzip or zstd, found \"lzma\"");
}

TEST(data_never_unpacks_past_its_layer) {
    assert_contains(refusal(PACKED("zlib", "eJztwQENAAAAwqD3T20PBxQAAAAAAAAAAPwbIygAAQ==")),
                    "unpacks past its limit");
    assert_contains(refusal(PACKED("zstd", "KLUv/aCQXwEAVQAAEAAAAQCLXznAAg==")), "unpacks past its limit");
}

TEST(entities_are_never_expanded) {
    assert_contains(refusal("<!DOCTYPE map [<!ENTITY a 'aaaa'>]>" TMX("&a;")), "may not declare entities");
}

TEST(a_template_may_not_include_itself) {
    write_file("one.tx", "<template><object template='two.tx'/></template>");
    write_file("two.tx", "{'object':{'template':'./one.tx'}}");
    assert_contains(refusal(TMX(OBJECTS("", "<object template='one.tx'/>"))), "one.tx includes itself");
}

TEST(templates_nest_32_deep) {
    write_file("1.tx", "<template><object type='gem'/></template>");
    for (int depth = 2; depth <= 33; depth++) {
        char name[16], text[80];
        snprintf(name, sizeof name, "%d.tx", depth);
        snprintf(text, sizeof text, "<template><object template='%d.tx'/></template>", depth - 1);
        write_file(name, text);
    }
    assert_objects(TMX(OBJECTS("", "<object template='32.tx'/>")), "gem 0,0 0x0");
    assert_contains(refusal(TMX(OBJECTS("", "<object template='33.tx'/>"))), "32 deep");
    assert_contains(refusal(TMX(OBJECTS("", "<object template='20.tx'/><object template='33.tx'/>"))),
                    "32 deep");
}

static const char *xml_groups(size_t depth) {
    const char *opened = repeated(OPEN_MAP, "<group offsetx='1'>", depth, LAYER("walls", CSV("1,0,0,0")));
    return repeated(opened, "</group>", depth, "</map>");
}

static const char *json_groups(size_t depth) {
    const char *opened = repeated("{'width':1,'height':1,'tilewidth':1,'tileheight':1,'layers':[",
                                  "{'type':'group','layers':[", depth, "{'type':'tilelayer','data':[1]}");
    return repeated(opened, "]}", depth + 1, "");
}

TEST(groups_nest_32_deep) {
    assert_walls(xml_groups(32), "32,0 16x16");
    assert_contains(refusal(xml_groups(33)), "32 deep");
    assert_int_equal(load(json_groups(32))->cell_count, 1);
    assert_contains(refusal(json_groups(33)), "32 deep");
}

TEST(no_nesting_overflows_the_stack) {
    assert_contains(refusal(xml_groups(100000)), "32 deep");
    assert_contains(refusal(json_groups(100000)), "depth");
    assert_contains(refusal(repeated(OPEN_MAP, "<a>", 100000, "")), "the limit is 256");
}

TEST(a_world_is_at_most_262144_px_a_side) {
    assert_contains(refusal("<map width='16385' height='1' tilewidth='16' tileheight='16'/>"), "262,144 px");
    assert_contains(refusal("<map infinite='1' width='1' height='1' tilewidth='16' tileheight='16'>" LAYER(
                        "", CSV("<chunk x='-9000'>1</chunk><chunk x='9000'>1</chunk>")) "</map>"),
                    "262,144 px");
}

TEST(the_largest_layer_loads_and_merges) {
    const tbx_map *map = load(largest_map("", 1, 0));
    assert_int_equal(map->cell_count, LARGEST_SIDE * LARGEST_SIDE / 2);
    assert_int_equal(map->walls.count, LARGEST_SIDE / 2);
    assert_near(map->walls.items[0].rect.h, TBX_MAX_WORLD_PX, 0);
}

TEST(cells_are_counted_over_all_layers) {
    assert_contains(refusal(largest_map("<layer width='1' height='1'>" CSV("0") "</layer>", 0, 0)),
                    "16,777,216");
    assert_contains(refusal(TMX("<layer width='2000000000' height='2000000000'/>")), "16,777,216");
}

TEST(walls_that_do_not_merge_are_limited) {
    assert_contains(refusal(largest_map("", 1, 1)), "1,048,576 walls");
}

#define GEMS(count) "<layer name='gems' width='" count "' height='1'><data encoding='csv'>"
#define ONE_PX_MAP "<map width='1' height='1' tilewidth='1' tileheight='1'>"
#define END_GEMS "</data></layer></map>"

TEST(objects_of_kinds_are_limited) {
    assert_int_equal(load(repeated(ONE_PX_MAP GEMS("65536"), "1,", 65536, END_GEMS))->objects.count, 65536);
    assert_contains(refusal(repeated(ONE_PX_MAP GEMS("65537"), "1,", 65537, END_GEMS)), "65,536 objects");
}

TEST(inherited_properties_count_as_unpacked) {
    const char *start =
        repeated(ONE_PX_MAP "<tileset><tile id='0'><properties><property name='a'>", "0123456789", 100000,
                 "</property></properties></tile></tileset>" GEMS("300"));
    assert_contains(refusal(repeated(start, "1,", 300, END_GEMS)), "256 MiB unpacked");
}

TEST(a_small_file_cannot_ask_for_a_huge_tree) {
    assert_contains(refusal(repeated("{'a':[", "{},", 4000000, "{}]}")), "1 GiB");
}

TEST(lines_have_a_limit_of_points) {
#define POINTS(layer, count)                                                                     \
    repeated(OPEN_MAP "<objectgroup name='" layer "'><object><polyline points='", "1,1 ", count, \
             "'/></object></objectgroup></map>")
    assert_int_equal(load(POINTS("enemies", 1024))->objects.items[0].path.count, 1024);
    assert_contains(refusal(POINTS("enemies", 1025)), "1,024 points");
    assert_int_equal(load(POINTS("walls", 5000))->object_count, 1);
    assert_int_equal(load(POINTS("decor", 5000))->object_count, 1);
}

TEST(a_levels_shapes_have_a_limit_of_points_and_of_distance) {
    write_file("zigzag.tx", repeated("<template><object type='wall'><polyline points='", "0,0 1,1 ", 512,
                                     "'/></object></template>"));
#define ZIGZAGS(count) \
    repeated(OPEN_MAP "<objectgroup>", "<object template='zigzag.tx'/>", count, "</objectgroup></map>")
    assert_int_equal(load(ZIGZAGS(1024))->points.count, TBX_MAX_MAP_POINTS);
    assert_contains(refusal(ZIGZAGS(1025)), "1,048,576 points");
    assert_contains(refusal(TMX(OBJECTS("walls", "<object template='zigzag.tx' x='1048576'/>"))),
                    "px from the origin");
}

TEST(work_on_shapes_is_limited) {
    write_file("heavy.tx", repeated("<template><object type='wall'><polygon points='", "1,1 ", 4096,
                                    "'/></object></template>"));
    assert_contains(refusal(repeated(OPEN_MAP "<objectgroup>", "<object template='heavy.tx'/>", 20,
                                     "</objectgroup></map>")),
                    "steps to turn shapes into walls");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_orientations_are_refused_by_name),
        cmocka_unit_test(a_file_that_is_no_map_is_refused_with_its_line),
        cmocka_unit_test(a_map_cannot_have_a_pipe_a_device_or_the_kernel_read),
        cmocka_unit_test(a_missing_file_is_named_with_what_refers_to_it),
        cmocka_unit_test(numbers_must_be_finite_and_in_range),
        cmocka_unit_test(data_must_have_one_gid_for_each_cell),
        cmocka_unit_test(damaged_or_unknown_packing_is_refused),
        cmocka_unit_test(data_never_unpacks_past_its_layer),
        cmocka_unit_test(entities_are_never_expanded),
        cmocka_unit_test(a_template_may_not_include_itself),
        cmocka_unit_test(templates_nest_32_deep),
        cmocka_unit_test(groups_nest_32_deep),
        cmocka_unit_test(no_nesting_overflows_the_stack),
        cmocka_unit_test(a_world_is_at_most_262144_px_a_side),
        cmocka_unit_test(the_largest_layer_loads_and_merges),
        cmocka_unit_test(cells_are_counted_over_all_layers),
        cmocka_unit_test(walls_that_do_not_merge_are_limited),
        cmocka_unit_test(objects_of_kinds_are_limited),
        cmocka_unit_test(inherited_properties_count_as_unpacked),
        cmocka_unit_test(a_small_file_cannot_ask_for_a_huge_tree),
        cmocka_unit_test(lines_have_a_limit_of_points),
        cmocka_unit_test(a_levels_shapes_have_a_limit_of_points_and_of_distance),
        cmocka_unit_test(work_on_shapes_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
