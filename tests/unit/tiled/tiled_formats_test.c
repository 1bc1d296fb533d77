// Both formats, every encoding, and the files that a map refers to.
#include "maps.h"

// The cells 1, 0, 1 flipped, and 1 with the flag of hexagons.
#define RAW "AQAAAAAAAAABAACAAQAAEA=="
#define ZLIB "eJxjZIAARgaGBiAWAAACvACU"
#define GZIP "H4sIAAAAAAACA2NkgABGBoYGIBYAAMkdlJoQAAAA"
#define ZSTD "KLUv/SAQgQAAAQAAAAAAAAABAACAAQAAEA=="
#define CORNER "0,0 16x16; 0,16 32x16"

#define XML_DATA(attributes, text) TMX(LAYER("walls", "<data " attributes ">\n  " text "\n</data>"))
#define JSON_DATA(keys) TMJ("'layers':[{'type':'tilelayer','name':'walls'," keys "}]")
#define INFINITE(body) "<map infinite='1' width='9' height='9' tilewidth='16' tileheight='16'>" body "</map>"
#define GEM_TILESET "<tileset tilewidth='16' tileheight='16'><tile id='0' type='gem'/></tileset>"

TEST(every_xml_encoding_gives_the_same_walls) {
    assert_walls(XML_DATA("encoding='csv'", "1,0,\n2147483649,268435457"), CORNER);
    assert_walls(XML_DATA("", "<tile gid='1'/><tile/>\n<tile gid='2147483649'/><tile gid='1'/>"), CORNER);
    assert_walls(XML_DATA("encoding='base64'", RAW), CORNER);
    assert_walls(XML_DATA("encoding='base64' compression='zlib'", ZLIB), CORNER);
    assert_walls(XML_DATA("encoding='base64' compression='gzip'", GZIP), CORNER);
    assert_walls(XML_DATA("encoding='base64' compression='zstd'", ZSTD), CORNER);
}

TEST(every_json_encoding_gives_the_same_walls) {
    assert_walls(JSON_DATA("'data':[1,0,2147483649,268435457]"), CORNER);
    assert_walls(JSON_DATA("'encoding':'base64','compression':'','data':'" RAW "'"), CORNER);
    assert_walls(JSON_DATA("'encoding':'base64','compression':'zlib','data':'" ZLIB "'"), CORNER);
    assert_walls(JSON_DATA("'encoding':'base64','compression':'gzip','data':'" GZIP "'"), CORNER);
    assert_walls(JSON_DATA("'encoding':'base64','compression':'zstd','data':'" ZSTD "'"), CORNER);
}

TEST(a_gid_of_only_flags_is_an_empty_cell) {
    const tbx_map *map = load(TMX(LAYER("walls", CSV("4026531840,268435456,0,4026531841"))));
    assert_int_equal(map->cell_count, 1);
    assert_string_equal(walls_of(map), "16,16 16x16");
}

TEST(the_header_and_the_counts_cover_every_layer) {
    const tbx_map *map = load("<map width='2' height='1' tilewidth='8' tileheight='4'>" TYPED(
        "laps", "int",
        "3") "<group><layer visible='0'>" CSV("1,1") "</layer>" OBJECTS("notes",
                                                                        "<object/><object/>") "</group>"
                                                                                              "<imagelayer><"
                                                                                              "image "
                                                                                              "source='"
                                                                                              "absent.png'/"
                                                                                              "></"
                                                                                              "imagelayer></"
                                                                                              "map>");
    assert_true(map->width == 2 && map->height == 1 && map->tile_width == 8 && map->tile_height == 4);
    assert_true(map->bounds.x == 0 && map->bounds.y == 0 && map->bounds.w == 16 && map->bounds.h == 4);
    assert_true(map->cell_count == 2 && map->object_count == 2 && !map->infinite);
    assert_string_equal(properties_of(&map->properties), "laps=3#");
}

TEST(an_infinite_map_is_bounded_by_its_chunks) {
    const char *const texts[] = {
        INFINITE(LAYER("empty", CSV("\n"))
                     LAYER("walls", CSV("<chunk x='-2' y='-1' width='2' height='1'>0,1</chunk>"
                                        "<chunk x='0' y='-1' width='1' height='2'>1,0</chunk>"))),
        TMJ("'infinite':true,'layers':[{'type':'tilelayer','chunks':[]},{'type':'tilelayer','name':'walls',"
            "'chunks':[{'x':-2,'y':-1,'width':2,'height':1,'data':[0,1]},"
            "{'x':0,'y':-1,'width':1,'height':2,'data':[1,0]}]}]")};
    for (size_t i = 0; i < TBX_COUNT(texts); i++) {
        const tbx_map *map = load(texts[i]);
        assert_true(map->infinite && map->bounds.x == -32 && map->bounds.y == -16);
        assert_true(map->bounds.w == 48 && map->bounds.h == 32);
        assert_string_equal(walls_of(map), "-16,-16 32x16");
    }
}

TEST(an_infinite_map_without_chunks_has_the_size_in_its_header) {
    assert_near(load(INFINITE(""))->bounds.w, 144, 0);
}

TEST(a_gid_belongs_to_the_largest_first_gid_not_above_it) {
    assert_objects(TMX("<tileset firstgid='100'><tile id='0' type='spike'/></tileset>"
                       "<tileset firstgid='1' tilecount='2'><tile id='99' type='enemy'/>"
                       "<tile id='98' type='gem'/></tileset>" LAYER("things", CSV("99,100,101,1"))),
                   "gem 0,0 16x16; spike 16,0 16x16");
}

TEST(formats_refer_to_each_other_from_the_folder_of_the_file_that_names_them) {
    write_file("sets/gems.json", GEM_TILESET);
    write_file("parts/gem.tx", "{'type':'template','tileset':{'firstgid':1,'source':'../sets/gems.json'},"
                               "'object':{'gid':1}}");
    assert_objects(TMX(OBJECTS("", "<object template='parts\\gem.tx' x='4' y='20'/>")), "gem 4,4 16x16");
}

TEST(each_file_is_read_once_however_it_is_named) {
    write_file("sets/once.tsx", GEM_TILESET);
    write_file("once.tx", "<template><tileset firstgid='1' source='sets/../sets/once.tsx'/>"
                          "<object gid='1'/></template>");
    const tbx_map *map = load(TMX("<tileset firstgid='1' source='sets/once.tsx'/>" OBJECTS(
        "", "<object template='once.tx'/><object template='./once.tx'/>")));
    assert_int_equal(map->objects.count, 2);
    assert_int_equal(map->files.count, 3);
    assert_contains(map->files.items[1], "sets/once.tsx");
}

TEST(a_templates_gid_counts_from_its_own_tileset) {
    write_file("gems.tsx", GEM_TILESET);
    write_file("gem.tx", "<template><tileset firstgid='1' source='gems.tsx'/><object gid='1'/></template>");
    assert_objects(TMX(TILESET("<tile id='0' type='spike'/>") OBJECTS(
                       "", "<object template='gem.tx' y='16'/><object template='gem.tx' gid='1' y='32'/>")),
                   "gem 0,0 16x16; spike 0,16 16x16");
}

TEST(an_instance_overrides_its_template) {
    write_file("foe.tx",
               "<template><object name='foe' type='enemy' width='8' height='6'><ellipse/><properties>"
               "<property name='a' value='1'/><property name='b' value='1'/>"
               "</properties></object></template>");
    const tbx_map *map =
        load(TMX(OBJECTS("", "<object id='5' template='foe.tx' x='1' y='2'/>"
                             "<object template='foe.tx' name='boss' type='spike' width='20'>" PROPERTY(
                                 "b", "2") "</object>")));
    assert_string_equal(objects_of(map), "enemy 1,2 8x6; spike 0,0 20x6");
    assert_true(map->objects.items[0].id == 5 && map->objects.items[1].ellipse);
    assert_string_equal(map->objects.items[0].name, "foe");
    assert_string_equal(map->objects.items[1].name, "boss");
    assert_string_equal(properties_of(&map->objects.items[1].properties), "a=1; b=2");
}

TEST(a_tiles_shape_may_use_a_template_that_uses_its_tileset) {
    write_file("ring.tsx",
               "<tileset><tile id='0'>" SHAPES("<object template='ring.tx'/>") "</tile></tileset>");
    write_file("ring.tx", "<template><tileset source='ring.tsx'/>" SQUARE("", "") "</template>");
    assert_walls(TMX("<tileset source='ring.tsx'/>" LAYER("", CSV("1,0,0,0"))), "0,0 8x8");
}

TEST(class_is_the_same_as_type) {
    assert_objects(TMX(TILESET("<tile id='0' class='gem'/>") LAYER("", CSV("1,0,0,0"))
                           OBJECTS("", SQUARE("class='spike'", ""))),
                   "gem 0,0 16x16; spike 0,0 8x8");
}

TEST(old_json_keys_its_properties_and_tiles) {
    const tbx_map *map =
        load(TMJ("'properties':{'laps':3,'wet':true,'pace':'0.1'},'propertytypes':{'pace':'float'},"
                 "'tilesets':[{'firstgid':1,'tiles':{'1':{'type':'gem'}},"
                 "'tileproperties':{'0':{'solid':'true'},'1':{'pickup':0.1}}}],"
                 "'layers':[{'type':'tilelayer','data':[1,2,0,0]}]"));
    assert_string_equal(walls_of(map), "0,0 16x16");
    assert_string_equal(objects_of(map), "gem 16,0 16x16");
    assert_string_equal(properties_of(&map->objects.items[0].properties), "pickup=0.1#");
    assert_string_equal(properties_of(&map->properties), "laps=3#; wet=true?; pace=0.1#");
    assert_near(map->properties.items[1].number + map->properties.items[2].number, 1.1, 1e-12);
}

TEST(no_property_value_is_an_error) {
    const tbx_map *map =
        load(TMX("<properties><property name='text'>two\nlines</property>"
                 "<property name='odd' type='float' value='nan'/>"
                 "<property name='nested' type='class'>" PROPERTY("inner", "1") "</property></properties>"));
    assert_string_equal(properties_of(&map->properties), "text=two\nlines; odd=nan");
}

TEST(byte_order_marks_crlf_and_accented_paths_change_nothing) {
    write_file("mes niveaux/déjà vu.tsj", "\xef\xbb\xbf\r\n{'tiles':\r\n[{'id':0,'type':'wall'}]}\r\n");
    const char *path = write_file(
        "mes niveaux/été 1.tmx",
        "\xef\xbb\xbf<?xml version='1.0' encoding='UTF-8'?>\r\n<!DOCTYPE map SYSTEM 'map.dtd'>\r\n" TMX(
            "<tileset firstgid='1' source='déjà vu.tsj'/>\r\n" LAYER("", CSV("\r\n1,0,\r\n1,1\r\n"))));
    assert_string_equal(walls_of(load_file(path)), CORNER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_xml_encoding_gives_the_same_walls),
        cmocka_unit_test(every_json_encoding_gives_the_same_walls),
        cmocka_unit_test(a_gid_of_only_flags_is_an_empty_cell),
        cmocka_unit_test(the_header_and_the_counts_cover_every_layer),
        cmocka_unit_test(an_infinite_map_is_bounded_by_its_chunks),
        cmocka_unit_test(an_infinite_map_without_chunks_has_the_size_in_its_header),
        cmocka_unit_test(a_gid_belongs_to_the_largest_first_gid_not_above_it),
        cmocka_unit_test(formats_refer_to_each_other_from_the_folder_of_the_file_that_names_them),
        cmocka_unit_test(each_file_is_read_once_however_it_is_named),
        cmocka_unit_test(a_templates_gid_counts_from_its_own_tileset),
        cmocka_unit_test(an_instance_overrides_its_template),
        cmocka_unit_test(a_tiles_shape_may_use_a_template_that_uses_its_tileset),
        cmocka_unit_test(class_is_the_same_as_type),
        cmocka_unit_test(old_json_keys_its_properties_and_tiles),
        cmocka_unit_test(no_property_value_is_an_error),
        cmocka_unit_test(byte_order_marks_crlf_and_accented_paths_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
