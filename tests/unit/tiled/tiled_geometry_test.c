// Where walls and objects land: merging, offsets, anchors, flips, rotation, and sloped and round shapes.
#include "maps.h"

#include <math.h>
#include <stdio.h>

// A shape that every flip moves.
#define NOTCH "<tile id='0'>" SHAPES("<object x='1' y='2' width='3' height='5'/>") "</tile>"
#define NOTCHED_CELL(gid) TMX(TILESET(NOTCH) LAYER("", CSV(gid ",0,0,0")))
#define WALL(object) TMX(OBJECTS("walls", object))
#define POLYGON(points) "<object id='7' name='ramp'><polygon points='" points "'/></object>"
#define SLOPE "<tile id='0'>" SHAPES(POLYGON("0,16 16,4 16,16")) "</tile>"
#define TALL_TILESET(attributes, body) \
    "<tileset firstgid='1' tilewidth='32' tileheight='48' " attributes ">" body "</tileset>"

TEST(neighbouring_cells_merge_across_tiles_and_layers) {
    assert_walls(TMX(LAYER("walls", CSV("1,2,3,4"))), "0,0 32x32");
    assert_walls(TMX(LAYER("walls", CSV("1,0,1,0")) LAYER("walls", CSV("0,1,0,1"))), "0,0 32x32");
    assert_walls(TMX(LAYER("walls", CSV("1,0,0,1"))), "0,0 16x16; 16,16 16x16");
    assert_int_equal(
        load(TMX("<layer name='walls' offsetx='0.1' offsety='0.7'>" CSV("1,1,1,1") "</layer>"))->walls.count,
        1);
}

TEST(stacked_one_way_cells_each_keep_their_top) {
    assert_walls(TMX(LAYER("one way", CSV("1,1,1,1"))), "0,0 32x16 top; 0,16 32x16 top");
}

TEST(offsets_of_groups_and_layers_add_up) {
    const tbx_map *map =
        load(TMX("<group offsetx='100' offsety='-10'><group offsetx='20'>"
                 "<layer name='walls' offsetx='3' offsety='0.5'>" CSV(
                     "0,1,0,0") "</layer>"
                                "<objectgroup offsety='4'>" SQUARE("type='gem' x='1' y='1'",
                                                                   "") "</objectgroup></group></group>"));
    assert_string_equal(walls_of(map), "139,-9.5 16x16");
    assert_string_equal(objects_of(map), "gem 121,-5 8x8");
}

TEST(shapes_flip_diagonally_first) {
    assert_walls(NOTCHED_CELL("1"), "1,2 3x5");
    assert_walls(NOTCHED_CELL("268435457"), "1,2 3x5");
    assert_walls(NOTCHED_CELL("2147483649"), "12,2 3x5");
    assert_walls(NOTCHED_CELL("1073741825"), "1,9 3x5");
    assert_walls(NOTCHED_CELL("3221225473"), "12,9 3x5");
    assert_walls(NOTCHED_CELL("536870913"), "2,1 5x3");
    assert_walls(NOTCHED_CELL("2684354561"), "9,1 5x3");
    assert_walls(NOTCHED_CELL("1610612737"), "2,12 5x3");
    assert_walls(NOTCHED_CELL("3758096385"), "9,12 5x3");
    assert_walls(TMX(TILESET(NOTCH) LAYER("", CSV("1,2147483649,0,0"))), "1,2 3x5; 28,2 3x5");
}

TEST(shapes_replace_the_full_cell_on_a_wall_layer) {
    assert_walls(TMX(TILESET(NOTCH) LAYER("walls", CSV("1,2,0,0"))), "1,2 3x5; 16,0 16x16");
}

TEST(oversized_tiles_grow_up_and_right) {
    assert_walls(TMX(TALL_TILESET("", "") LAYER("walls", CSV("0,0,0,1"))), "16,-16 32x48");
    assert_walls(TMX(TALL_TILESET("", "") LAYER("walls", CSV("0,0,0,536870913"))), "16,0 48x32");
    assert_walls(TMX(TALL_TILESET("", NOTCH) LAYER("", CSV("0,0,0,1"))), "17,-14 3x5");
    assert_walls(TMX(TILESET("<tile id='0'><image width='20' height='40' source='absent.png'/></tile>")
                         LAYER("walls", CSV("1,0,0,0"))),
                 "0,-24 20x40");
}

TEST(a_small_tile_still_fills_its_cell_on_a_wall_layer) {
    assert_walls(TMX("<tileset tilewidth='4' tileheight='4'/>" LAYER("walls", CSV("1,1,0,0"))), "0,0 32x16");
}

TEST(tiles_drawn_at_the_grids_size_scale_their_shapes) {
    assert_walls(TMX("<tileset tilewidth='32' tileheight='64' tilerendersize='grid'>" NOTCH
                     "</tileset>" LAYER("", CSV("1,0,0,0"))),
                 "0.5,0.5 1.5x1.25");
    assert_walls(TMX("<tileset tilewidth='32' tileheight='64' tilerendersize='grid' "
                     "fillmode='preserve-aspect-fit'>" NOTCH "</tileset>" LAYER("", CSV("1,0,0,0"))),
                 "4.25,0.5 0.75x1.25");
}

TEST(a_tile_offset_shifts_cells_and_objects_and_is_not_flipped) {
    assert_walls(TMX(TILESET("<tileoffset x='2' y='-3'/>" NOTCH) LAYER("", CSV("2147483649,0,0,0"))),
                 "14,-1 3x5");
    assert_objects(TMX(TILESET("<tileoffset x='2' y='-3'/>")
                           OBJECTS("gems", "<object gid='1' y='32' width='32' height='32'/>")),
                   "gem 4,-6 32x32");
}

TEST(tile_objects_anchor_bottom_left_unless_their_tileset_says_otherwise) {
#define ALIGNED(attribute) \
    TMX(TALL_TILESET(attribute, "") OBJECTS("gems", "<object gid='1' x='100' y='100'/>"))
    assert_objects(ALIGNED(""), "gem 100,52 32x48");
    assert_objects(ALIGNED("objectalignment='topleft'"), "gem 100,100 32x48");
    assert_objects(ALIGNED("objectalignment='center'"), "gem 84,76 32x48");
    assert_objects(ALIGNED("objectalignment='right'"), "gem 68,76 32x48");
    assert_objects(ALIGNED("objectalignment='bottom'"), "gem 84,52 32x48");
}

TEST(a_tile_objects_shapes_are_flipped_resized_and_rotated_with_it) {
#define NOTCHED_OBJECT(attributes) \
    TMX(TILESET(NOTCH) OBJECTS("", "<object x='100' y='100' width='32' height='48' " attributes "/>"))
    assert_walls(NOTCHED_OBJECT("gid='1'"), "102,58 6x15");
    assert_walls(NOTCHED_OBJECT("gid='2147483649'"), "124,58 6x15");
    assert_walls(NOTCHED_OBJECT("gid='1' rotation='90'"), "127,102 15x6");
    assert_int_equal(load(NOTCHED_OBJECT("gid='1' rotation='30'"))->points.count, 4);
}

TEST(right_angles_turn_clockwise_about_the_anchor_exactly) {
#define TURNED(degrees) WALL("<object x='100' y='100' width='30' height='10' rotation='" degrees "'/>")
    assert_walls(TURNED("90"), "90,100 10x30");
    assert_walls(TURNED("180"), "70,90 30x10");
    assert_walls(TURNED("-90"), "100,70 10x30");
    assert_walls(TURNED("630"), "100,70 10x30");
    assert_int_equal(load(TURNED("270"))->warnings.count, 0);
}

TEST(level_and_upright_lines_are_walls_without_thickness) {
    const tbx_map *map = load(WALL("<object x='10' y='20'><polyline points='0,0 30,0 30,-15'/></object>"));
    assert_string_equal(walls_of(map), "10,20 30x0; 40,5 0x15");
    assert_int_equal(map->warnings.count, 0);
}

TEST(points_and_labels_are_not_walls) {
    assert_walls(WALL("<object x='1'/><object><point/></object>" SQUARE("", "<text>hello</text>")), "");
}

TEST(a_rectilinear_polygon_is_exact) {
    const tbx_map *map = load(
        WALL("<object x='5' y='5'><polygon points='0,0 30,0 30,10 10,10 10,20 30,20 30,30 0,30'/></object>"));
    assert_string_equal(walls_of(map), "5,5 10x30; 15,5 20x10; 15,25 20x10");
    assert_int_equal(map->warnings.count, 0);
}

TEST(a_slope_keeps_its_points) {
    const tbx_map *map = load(WALL(POLYGON("0,60 90,0 90,0 90,60.25 0,60")));
    assert_string_equal(shapes_of(map), "polygon 0,60 90,0 90,60.25");
    assert_int_equal(map->walls.count + map->warnings.count, 0);
    assert_shapes(WALL("<object x='1' y='2'><polyline points='0,0 10,0 20,5'/></object>"),
                  "polyline 1,2 11,2 21,7");
    assert_shapes(WALL(POLYGON("0,0 9,5")), "polyline 0,0 9,5");
    assert_shapes(TMX(OBJECTS("one way", POLYGON("0,9 9,0 9,9"))), "polygon 0,9 9,0 9,9 top");
}

TEST(a_templates_slope_is_turned_and_placed_by_each_object) {
    write_file("ramp.tx",
               "<template><object type='wall'><polygon points='0,0 8,-4 8,0'/></object></template>");
    assert_shapes(TMX(OBJECTS("", "<object template='ramp.tx' x='10' y='20'/>"
                                  "<object template='ramp.tx' x='10' y='20' rotation='90'/>")),
                  "polygon 10,20 18,16 18,20; polygon 10,20 14,28 10,28");
}

TEST(a_tiles_slope_is_flipped_offset_and_scaled_with_it) {
    assert_shapes(TMX(TILESET(SLOPE) LAYER("", CSV("1,2147483649,1073741825,536870913"))),
                  "polygon 0,16 16,4 16,16; polygon 32,16 16,4 16,16; "
                  "polygon 0,16 16,28 16,16; polygon 32,16 20,32 32,32");
    assert_shapes(TMX(TILESET("<tileoffset x='2' y='-3'/>" SLOPE) LAYER("one way", CSV("0,1,0,0"))),
                  "polygon 18,13 34,1 34,13 top");
    assert_shapes(TMX(TILESET(SLOPE) OBJECTS("", "<object gid='1' x='100' y='100' width='32' height='48'/>")),
                  "polygon 100,100 132,64 132,100");
}

TEST(neighbouring_slopes_share_a_point_at_any_offset) {
    const tbx_map *map = load(TMX(TILESET("<tile id='0'>" SHAPES(POLYGON(
        "0,16 16,0 16,16")) "</tile>") "<layer offsetx='0.1' offsety='1000.7'>" CSV("0,1,1,0") "</layer>"));
    assert_int_equal(map->points.count, 6);
    assert_memory_equal(&map->points.items[0], &map->points.items[4], sizeof(tbx_map_point));
}

// Sampled, so that it shares no formula with the loader.
static double distance_to_ellipse(tbx_map_point point, double rx, double ry) {
    double angle = atan2(point.y / ry, point.x / rx), best = INFINITY, step = 0.5;
    for (int round = 0; round < 40; round++, step /= 2) {
        double middle = angle;
        for (int i = -2; i <= 2; i++) {
            double tried = middle + i * step,
                   distance = hypot(point.x - rx * cos(tried), point.y - ry * sin(tried));
            if (distance < best) angle = tried;
            best = fmin(best, distance);
        }
    }
    return best;
}

static void assert_follows_ellipse(const tbx_map *map, tbx_map_point centre, double rx, double ry) {
    double area = 0;
    TBX_EACH (const tbx_map_shape, shape, &map->shapes) {
        assert_in_range(shape->count, 8, TBX_MAX_SHAPE_POINTS);
        const tbx_map_point *points = &map->points.items[shape->first];
        for (size_t i = 0; i < shape->count; i++) {
            tbx_map_point a = points[i], b = points[(i + 1) % shape->count];
            a = (tbx_map_point){a.x - centre.x, a.y - centre.y};
            b = (tbx_map_point){b.x - centre.x, b.y - centre.y};
            area += (a.x * b.y - a.y * b.x) / 2;
            if (hypot(a.x, a.y) < 1e-6 || hypot(b.x, b.y) < 1e-6) continue; // a side that two quarters share
            assert_near(distance_to_ellipse(a, rx, ry), 0, 1e-4);
            assert_near(distance_to_ellipse((tbx_map_point){(a.x + b.x) / 2, (a.y + b.y) / 2}, rx, ry), 0,
                        0.5);
        }
    }
    assert_near(area, acos(-1) * rx * ry, acos(-1) * (rx + ry) / 2);
    assert_int_equal(map->walls.count + map->warnings.count, 0);
}

TEST(an_ellipse_of_any_size_is_followed_within_half_a_pixel) {
    const double radii[][2] = {{1, 1},         {8, 8},       {50, 30},        {3, 400},
                               {84000, 84000}, {86000, 500}, {524288, 524288}};
    for (size_t i = 0; i < TBX_COUNT(radii); i++) {
        char text[256];
        double rx = radii[i][0], ry = radii[i][1];
        snprintf(text, sizeof text,
                 WALL("<object x='%.0f' y='%.0f' width='%.0f' height='%.0f'><ellipse/></object>"), -rx, -ry,
                 2 * rx, 2 * ry);
        assert_follows_ellipse(load(text), (tbx_map_point){0, 0}, rx, ry);
    }
}

TEST(an_enlarged_tiles_ellipse_gets_more_points) {
    const tbx_map *map = load(
        TMX(TILESET("<tile id='0'>" SHAPES("<object width='16' height='16'><ellipse/></object>") "</tile>")
                OBJECTS("", "<object gid='1' y='800' width='1600' height='800'/>")));
    assert_follows_ellipse(map, (tbx_map_point){800, 400}, 800, 400);
}

TEST(a_capsule_is_followed_within_half_a_pixel) {
    const tbx_map *map = load(WALL("<object width='300' height='80'><capsule/></object>"));
    const tbx_map_point *points = map->points.items;
    assert_int_equal(map->shapes.count, 1);
    for (size_t i = 0; i < map->points.count; i++) {
        tbx_map_point next = points[(i + 1) % map->points.count];
        double x = (points[i].x + next.x) / 2, y = (points[i].y + next.y) / 2;
        assert_near(hypot(x - fmin(fmax(x, 40), 260), y - 40), 40, 0.5);
    }
}

TEST(a_rotated_wall_has_its_four_corners_at_every_angle) {
    const tbx_map_point corners[] = {{80, 20}, {0, 20}, {0, 0}, {80, 0}};
    for (int degrees = -355; degrees < 360; degrees += 23) {
        char text[256];
        snprintf(text, sizeof text, WALL("<object width='80' height='20' rotation='%d'/>"), degrees);
        const tbx_map *map = load(text);
        double c = cos(degrees * acos(-1) / 180), s = sin(degrees * acos(-1) / 180);
        assert_int_equal(map->points.count, 4);
        for (size_t i = 0; i < 4; i++) {
            assert_near(map->points.items[i].x, corners[i].x * c - corners[i].y * s, 1e-9);
            assert_near(map->points.items[i].y, corners[i].x * s + corners[i].y * c, 1e-9);
        }
    }
}

TEST(a_rotated_object_of_a_kind_takes_the_box_around_it) {
    const tbx_map *map = load(TMX(OBJECTS("gems", SQUARE("rotation='45'", ""))));
    assert_string_equal(objects_of(map), "gem -5.6875,0 11.3125x11.3125");
    assert_int_equal(map->warnings.count, 1);

    map = load(TMX(OBJECTS("gems", SQUARE("rotation='45'", "<ellipse/>"))));
    assert_string_equal(objects_of(map), "gem -4,1.6875 8x8");
    assert_int_equal(map->warnings.count, 0);
}

TEST(warnings_are_capped) {
    const tbx_map *map =
        load(repeated("<map width='1' height='1' tilewidth='8' tileheight='8'><objectgroup name='walls'>",
                      SQUARE("type='gem' rotation='45'", ""), 60, "</objectgroup></map>"));
    assert_int_equal(map->warnings.count, 51);
    assert_contains(map->warnings.items[50], "10 more");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbouring_cells_merge_across_tiles_and_layers),
        cmocka_unit_test(stacked_one_way_cells_each_keep_their_top),
        cmocka_unit_test(offsets_of_groups_and_layers_add_up),
        cmocka_unit_test(shapes_flip_diagonally_first),
        cmocka_unit_test(shapes_replace_the_full_cell_on_a_wall_layer),
        cmocka_unit_test(oversized_tiles_grow_up_and_right),
        cmocka_unit_test(a_small_tile_still_fills_its_cell_on_a_wall_layer),
        cmocka_unit_test(tiles_drawn_at_the_grids_size_scale_their_shapes),
        cmocka_unit_test(a_tile_offset_shifts_cells_and_objects_and_is_not_flipped),
        cmocka_unit_test(tile_objects_anchor_bottom_left_unless_their_tileset_says_otherwise),
        cmocka_unit_test(a_tile_objects_shapes_are_flipped_resized_and_rotated_with_it),
        cmocka_unit_test(right_angles_turn_clockwise_about_the_anchor_exactly),
        cmocka_unit_test(level_and_upright_lines_are_walls_without_thickness),
        cmocka_unit_test(points_and_labels_are_not_walls),
        cmocka_unit_test(a_rectilinear_polygon_is_exact),
        cmocka_unit_test(a_slope_keeps_its_points),
        cmocka_unit_test(a_templates_slope_is_turned_and_placed_by_each_object),
        cmocka_unit_test(a_tiles_slope_is_flipped_offset_and_scaled_with_it),
        cmocka_unit_test(neighbouring_slopes_share_a_point_at_any_offset),
        cmocka_unit_test(an_ellipse_of_any_size_is_followed_within_half_a_pixel),
        cmocka_unit_test(an_enlarged_tiles_ellipse_gets_more_points),
        cmocka_unit_test(a_capsule_is_followed_within_half_a_pixel),
        cmocka_unit_test(a_rotated_wall_has_its_four_corners_at_every_angle),
        cmocka_unit_test(a_rotated_object_of_a_kind_takes_the_box_around_it),
        cmocka_unit_test(warnings_are_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
