// How names, classes and properties make walls, spawns and the game's kinds.
#include "maps.h"

#include <stdio.h>

#define ONE_CELL CSV("1,0,0,0")
#define CELL "0,0 16x16"
#define TILE(attributes, body) TILESET("<tile id='0' " attributes ">" body "</tile>")
#define LINE(attributes) "<object x='10' y='20' " attributes "><polyline points='1,2 30,2'/></object>"

static const char *kind_of(const char *layer, const char *class_name, const char *name) {
    char text[512];
    snprintf(text, sizeof text, TMX(OBJECTS("%s", SQUARE("type='%s' name='%s'", ""))), layer, class_name,
             name);
    const tbx_map *map = load(text);
    if (map->objects.count) return map->objects.items[0].kind;
    return map->walls.count ? "plain wall" : "nothing";
}

static void assert_marks_anywhere(const char *word, const char *kind) {
    assert_string_equal(kind_of(word, "", ""), kind);
    assert_string_equal(kind_of("", word, ""), kind);
    assert_string_equal(kind_of("", "", word), kind);
}

TEST(the_usual_words_work_in_any_case_and_spacing) {
    const char *const walls[] = {"wall", "Walls", "COLLISION", "Collisions", "collision-line", "Solid_s"};
    const char *const spawns[] = {"Spawn Point", "player-start", "PlayerSpawn", "spawners", "Spawn 2"};
    const char *const pickups[] = {"coin", "Coins", "Pickup", "pick-ups"};
    for (size_t i = 0; i < TBX_COUNT(walls); i++) assert_marks_anywhere(walls[i], "plain wall");
    for (size_t i = 0; i < TBX_COUNT(spawns); i++) assert_marks_anywhere(spawns[i], "spawn");
    for (size_t i = 0; i < TBX_COUNT(pickups); i++) assert_marks_anywhere(pickups[i], "gem");
    assert_marks_anywhere("wallpaper", "nothing");
}

TEST(a_player_on_a_map_is_a_spawn) {
    assert_marks_anywhere("Player", "spawn");
}

TEST(aliases_come_before_kinds_and_kinds_before_plurals) {
    assert_marks_anywhere("Lava", "spike");
    assert_marks_anywhere("collider", "enemy");
    assert_marks_anywhere("Enemies", "enemy");
    assert_marks_anywhere("spikes", "spikes");
}

TEST(class_comes_before_name_and_name_before_layer) {
    assert_string_equal(kind_of("walls", "gem", "enemy"), "gem");
    assert_string_equal(kind_of("walls", "unheard of", "enemy"), "enemy");
    assert_string_equal(kind_of("gems", "unheard of", "Bob"), "nothing");
    assert_string_equal(kind_of("gems", "wall", ""), "plain wall");
}

TEST(the_nearest_layer_or_group_with_a_meaning_decides) {
    const tbx_map *map = load(TMX("<group name='a' class='Walls'><group name='b'>" LAYER("c", ONE_CELL)
                                      OBJECTS("gems", SQUARE("", "")) "</group></group>"));
    assert_string_equal(walls_of(map), CELL);
    assert_string_equal(objects_of(map), "gem 0,0 8x8");
}

TEST(hidden_layers_are_still_solid) {
    assert_walls(TMX("<layer name='Collisions' visible='0'>" ONE_CELL "</layer>"), CELL);
}

TEST(a_property_marks_a_layer_a_tile_or_an_object_as_a_wall) {
    assert_walls(TMX(LAYER("", TYPED("collidable", "bool", "true") ONE_CELL)), CELL);
    assert_walls(TMX(TILE("", PROPERTY("Collides", "True")) LAYER("", CSV("1,2,0,0"))), CELL);
    assert_walls(TMX(TILE("", PROPERTY("solid", "true")) OBJECTS("", "<object gid='1' y='16'/>")), CELL);
    assert_walls(TMX(OBJECTS("", SQUARE("", PROPERTY("solid", "true")))), "0,0 8x8");
    assert_walls(TMX(LAYER("", PROPERTY("blocked", "true") ONE_CELL)), CELL);
    assert_walls(TMX(LAYER("", PROPERTY("solid", "false") ONE_CELL)), "");
}

TEST(the_innermost_true_or_false_wins) {
    assert_walls(TMX(LAYER("walls", PROPERTY("collides", "false") ONE_CELL)), "");
    assert_walls(TMX(TILE("", PROPERTY("solid", "false")) LAYER("walls", CSV("1,2,0,0"))), "16,0 16x16");
    assert_walls(TMX(OBJECTS("walls", SQUARE("", TYPED("collidable", "bool", "false")))), "");
    assert_walls(TMX(TILE("", PROPERTY("solid", "true"))
                         OBJECTS("", SQUARE("gid='1'", PROPERTY("collides", "false")))),
                 "");
    assert_walls(TMX(TILE("", PROPERTY("solid", "true")) LAYER("", PROPERTY("solid", "false") ONE_CELL)),
                 CELL);
}

TEST(a_solid_thing_of_another_kind_is_no_wall) {
    const tbx_map *map = load(TMX(OBJECTS("", SQUARE("type='enemy'", TYPED("solid", "bool", "true")))));
    assert_string_equal(walls_of(map), "");
    assert_string_equal(properties_of(&map->objects.items[0].properties), "solid=true?");
}

TEST(a_tiles_shapes_are_walls_unless_marked_false_or_of_another_kind) {
#define SHAPE SHAPES(SQUARE("", ""))
    assert_walls(TMX(TILE("type='tree'", SHAPE) LAYER("decor", ONE_CELL)), "0,0 8x8");
    assert_walls(TMX(TILE("", PROPERTY("solid", "false") SHAPE) LAYER("", ONE_CELL)), "");
    assert_walls(TMX(TILE("", SHAPE) LAYER("", PROPERTY("collides", "false") ONE_CELL)), "");
    assert_walls(TMX(TILE("", SHAPES(SQUARE("", PROPERTY("solid", "false")))) LAYER("", ONE_CELL)), "");
    assert_walls(TMX(TILE("type='gem'", SHAPE) LAYER("", ONE_CELL) OBJECTS("", "<object gid='1'/>")), "");
}

TEST(the_usual_marks_make_a_wall_one_way) {
    assert_walls(TMX(LAYER("", PROPERTY("solid", "top") ONE_CELL)), CELL " top");
    assert_walls(TMX(TILE("", PROPERTY("one_way", "true")) LAYER("", ONE_CELL)), CELL " top");
    assert_walls(TMX(TILE("", PROPERTY("solid", "true")) LAYER("OneWay", ONE_CELL)), CELL " top");
    assert_walls(TMX(TILE("", SHAPES(SQUARE("type='one_way'", ""))) LAYER("", ONE_CELL)), "0,0 8x8 top");
    assert_walls(TMX(TILE("", PROPERTY("oneway", "false")) LAYER("OneWay", ONE_CELL)), CELL);
}

TEST(platform_means_one_way_only_among_walls) {
    assert_walls(TMX(OBJECTS("collision", LINE("type='platform'"))), "11,22 29x0 top");
    assert_walls(TMX(OBJECTS("collision", SQUARE("", PROPERTY("platform", "true")))), "0,0 8x8 top");
    assert_walls(TMX(OBJECTS("decor", LINE("type='platform'"))), "");
}

TEST(a_wall_that_rules_could_want_is_an_object) {
    const tbx_map *map =
        load(TMX(OBJECTS("walls", SQUARE("name='door'", PROPERTY("solid", "yes"))
                                      SQUARE("x='10' type='oneway'", TYPED("vx", "int", "5"))
                                          SQUARE("x='20' name='Wall'", "") LINE("name='rail'"))));
    assert_string_equal(objects_of(map), "wall 0,0 8x8; wall 10,0 8x8");
    assert_string_equal(walls_of(map), "11,22 29x0; 20,0 8x8");
    assert_string_equal(properties_of(&map->objects.items[0].properties), "");
    assert_string_equal(properties_of(&map->objects.items[1].properties), "vx=5#; solid=top");
}

TEST(a_wall_that_cannot_move_says_so) {
    const tbx_map *map =
        load(TMX(OBJECTS("walls", "<object>" PROPERTY("vx", "5") "<polyline points='0,0 9,0'/></object>")));
    assert_int_equal(map->warnings.count, 1);
    assert_contains(map->warnings.items[0], "only a rectangle can move");
}

TEST(cells_of_a_kind_are_objects_with_their_tiles_properties) {
    const tbx_map *map =
        load(TMX(TILE("type='gem'", TYPED("pickup", "int", "5")) LAYER("spawners", CSV("0,1,2,0"))));
    assert_string_equal(objects_of(map), "gem 16,0 16x16; spawn 0,16 16x16");
    assert_int_equal(map->objects.items[0].id, 0);
    assert_string_equal(properties_of(&map->objects.items[0].properties), "pickup=5#");
}

TEST(properties_override_from_group_to_layer_to_tile_to_template_to_object) {
#define PAIR(first, second, value)                                                                        \
    "<properties><property name='" first "' value='" value "'/><property name='" second "' value='" value \
    "'/></properties>"
    write_file("base.tx", "<template><object>" PAIR("d", "e", "template") "</object></template>");
    const tbx_map *map =
        load(TMX(TILE("type='gem'", PAIR("c", "d", "tile")) "<group>" PAIR("a", "b", "group")
                     OBJECTS("", PAIR("b", "c", "layer")
                                     SQUARE("gid='1' template='base.tx'", PROPERTY("e", "own"))) "</group>"));
    assert_string_equal(properties_of(&map->objects.items[0].properties),
                        "a=group; b=layer; c=tile; d=template; e=own");
}

TEST(a_line_of_a_kind_is_its_own_path) {
    const tbx_map *map = load(TMX("<objectgroup name='enemies' offsetx='100'>" LINE(
        "rotation='90'") "<object><polygon points='0,0 9,0 9,9'/></object></objectgroup>"));
    assert_string_equal(objects_of(map), "enemy 108,21 0x0; enemy 100,0 0x0");
    const tbx_map_object *line = &map->objects.items[0], *ring = &map->objects.items[1];
    assert_true(line->path.count == 2 && !line->path_closed && ring->path.count == 3 && ring->path_closed);
    assert_true(line->path.items[1].x == 108 && line->path.items[1].y == 50);
}

TEST(a_path_property_takes_the_line_that_it_names_by_id_or_name) {
    const tbx_map *map =
        load(TMX(OBJECTS("enemies", SQUARE("", TYPED("path", "object", "9"))
                                        SQUARE("", PROPERTY("path", "beat")) LINE("id='9' name='beat'"))));
    assert_string_equal(objects_of(map), "enemy 0,0 8x8; enemy 0,0 8x8");
    TBX_EACH (const tbx_map_object, object, &map->objects) {
        assert_int_equal(object->path.count, 2);
        assert_true(object->path.items[0].x == 11 && object->path.items[1].x == 40);
        assert_int_equal(object->properties.count, 0);
    }
}

TEST(a_path_that_names_no_line_is_a_warning) {
    const tbx_map *map = load(TMX(OBJECTS("enemies", SQUARE("id='1'", PROPERTY("path", "art/bat.png"))
                                                         SQUARE("id='2'", TYPED("path", "object", "0")))));
    assert_int_equal(map->warnings.count, 1);
    assert_contains(map->warnings.items[0], "object 1: its \"path\" is ignored");
}

TEST(unknown_classes_and_layers_are_listed_once) {
    const tbx_map *map = load(TMX(LAYER("ground", ONE_CELL) LAYER("ground", ONE_CELL) OBJECTS(
        "things", SQUARE("type='sign'", "") SQUARE("type='sign'", "") SQUARE("type='gem'", ""))));
    assert_int_equal(map->ignored.count, 2);
    assert_string_equal(map->ignored.items[0], "sign");
    assert_string_equal(map->ignored.items[1], "ground");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_words_work_in_any_case_and_spacing),
        cmocka_unit_test(a_player_on_a_map_is_a_spawn),
        cmocka_unit_test(aliases_come_before_kinds_and_kinds_before_plurals),
        cmocka_unit_test(class_comes_before_name_and_name_before_layer),
        cmocka_unit_test(the_nearest_layer_or_group_with_a_meaning_decides),
        cmocka_unit_test(hidden_layers_are_still_solid),
        cmocka_unit_test(a_property_marks_a_layer_a_tile_or_an_object_as_a_wall),
        cmocka_unit_test(the_innermost_true_or_false_wins),
        cmocka_unit_test(a_solid_thing_of_another_kind_is_no_wall),
        cmocka_unit_test(a_tiles_shapes_are_walls_unless_marked_false_or_of_another_kind),
        cmocka_unit_test(the_usual_marks_make_a_wall_one_way),
        cmocka_unit_test(platform_means_one_way_only_among_walls),
        cmocka_unit_test(a_wall_that_rules_could_want_is_an_object),
        cmocka_unit_test(a_wall_that_cannot_move_says_so),
        cmocka_unit_test(cells_of_a_kind_are_objects_with_their_tiles_properties),
        cmocka_unit_test(properties_override_from_group_to_layer_to_tile_to_template_to_object),
        cmocka_unit_test(a_line_of_a_kind_is_its_own_path),
        cmocka_unit_test(a_path_property_takes_the_line_that_it_names_by_id_or_name),
        cmocka_unit_test(a_path_that_names_no_line_is_a_warning),
        cmocka_unit_test(unknown_classes_and_layers_are_listed_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
