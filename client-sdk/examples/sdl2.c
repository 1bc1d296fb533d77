// An example that plays any game: tickbox-sdl2 [HOST:PORT [NAME [MATCH]]]
// Arrows or WASD move, space jumps, shift dashes. The mouse aims; its buttons, or J and K, are the game's
// own. SDL2 draws no text, so words go in the window's title.
#include <SDL.h>
#include <tickbox.h>

enum { BACKDROP = 0x0d0f1a, FLOOR = 0x1a1f30, WALL = 0x46527a, INK = 0xebf0ff };

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    double x, y, scale; // the world position of the window's corner, and the zoom
} screen;

// Shows all of a small world, and follows the player in a large one.
static void aim_camera(screen *view, const tbx_match_info *match, const tbx_entity_info *you) {
    int width, height;
    SDL_GetWindowSize(view->window, &width, &height);
    double w = SDL_min(match->w, match->view_w > 0 ? match->view_w : 1280),
           h = SDL_min(match->h, match->view_h > 0 ? match->view_h : 800);
    double x = SDL_max(match->x + w / 2, SDL_min(you ? you->x : 0, match->x + match->w - w / 2)),
           y = SDL_max(match->y + h / 2, SDL_min(you ? you->y : 0, match->y + match->h - h / 2));
    view->scale = SDL_min(width / w, height / h);
    view->x = x - width / view->scale / 2;
    view->y = y - height / view->scale / 2;
}

static void set_color(const screen *view, int32_t rgb) {
    SDL_SetRenderDrawColor(view->renderer, (Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, 255);
}

// In whole pixels, so that walls which touch leave no seam.
static SDL_FPoint on_screen(const screen *view, double x, double y) {
    return (SDL_FPoint){(float)SDL_floor((x - view->x) * view->scale),
                        (float)SDL_floor((y - view->y) * view->scale)};
}

static void fill(const screen *view, int32_t rgb, double x, double y, double w, double h, bool round) {
    SDL_FPoint from = on_screen(view, x, y), to = on_screen(view, x + w, y + h);
    SDL_Rect box = {(int)from.x, (int)from.y, SDL_max((int)(to.x - from.x), w > 0),
                    SDL_max((int)(to.y - from.y), h > 0)};
    set_color(view, rgb);
    if (!round) SDL_RenderFillRect(view->renderer, &box);
    for (int row = 0; round && row < box.h; row++) {
        double height = (2.0 * row + 1) / box.h - 1;
        int inset = (int)((1 - SDL_sqrt(1 - height * height)) * box.w / 2 + 0.5);
        SDL_RenderFillRect(view->renderer, &(SDL_Rect){box.x + inset, box.y + row, box.w - 2 * inset, 1});
    }
}

static void draw_shape(const screen *view, const tbx_shape_info *shape) {
    const SDL_Color color = {WALL >> 16, WALL >> 8 & 255, WALL & 255, 255};
    const double *xy = shape->triangles.xy;
    for (size_t left = shape->triangles.count; left > 0; left -= 3) {
        SDL_Vertex corners[3];
        for (int index = 0; index < 3; index++, xy += 2)
            corners[index] = (SDL_Vertex){on_screen(view, xy[0], xy[1]), color};
        SDL_RenderGeometry(view->renderer, NULL, corners, 3, NULL, 0);
    }
    set_color(view, WALL);
    xy = shape->points.xy;
    for (size_t index = 1; shape->triangles.count == 0 && index < shape->points.count; index++, xy += 2) {
        SDL_FPoint from = on_screen(view, xy[0], xy[1]), to = on_screen(view, xy[2], xy[3]);
        SDL_RenderDrawLineF(view->renderer, from.x, from.y, to.x, to.y);
    }
    if (shape->points.count == 0)
        fill(view, WALL, shape->x, shape->y, SDL_max(shape->w, 2), SDL_max(shape->h, 2),
             shape->type == TBX_SHAPE_CIRCLE);
}

static void draw_level(const screen *view, tbx_client *client) {
    int width, height;
    SDL_GetWindowSize(view->window, &width, &height);
    double right = view->x + width / view->scale, bottom = view->y + height / view->scale;
    const tbx_shape_info *s;
    for (size_t index = 0; (s = tbx_client_shape(client, index)); index++)
        if (s->visible && s->x <= right && s->y <= bottom && s->x + s->w >= view->x && s->y + s->h >= view->y)
            draw_shape(view, s);
}

static void draw_entity(const screen *view, const tbx_entity_info *e) {
    int32_t color = e->color < 0 || (e->invulnerable && SDL_GetTicks() / 100 % 2) ? INK : e->color;
    if (e->is_you) fill(view, INK, e->x - 2, e->y - 2, e->w + 4, e->h + 4, e->round);
    fill(view, color, e->x, e->y, e->w, e->h, e->round);
    if (!e->is_player) return;
    fill(view, color, e->x, e->y - 9, e->w * e->health / SDL_max(e->max_health, 1), 3, false);
    double eye_x = e->x + e->w * (2 + e->facing_x) / 4, eye_y = e->y + e->h * (2 + e->facing_y) / 4;
    fill(view, FLOOR, eye_x - 3, eye_y - 3, 6, 6, true);
}

static void draw_entities(const screen *view, tbx_client *client, bool players) {
    const tbx_entity_info *entity;
    for (size_t index = 0; (entity = tbx_client_entity(client, index)); index++)
        if (entity->visible && entity->alive && entity->is_player == players) draw_entity(view, entity);
}

// A bar for each player, in the window's corner. Yours is white.
static void draw_scores(const screen *view, tbx_client *client) {
    const screen corner = {view->window, view->renderer, .scale = 1};
    const tbx_entity_info *e;
    for (size_t index = 0, row = 0; (e = tbx_client_entity(client, index)); index++)
        if (e->is_player)
            fill(&corner, e->is_you ? INK : e->color, 8, (double)(++row * 7), 4 + e->score, 4, false);
}

static void draw_world(screen *view, tbx_client *client) {
    const tbx_match_info *match = tbx_client_match(client);
    if (!match) return;
    aim_camera(view, match, tbx_client_find(client, match->you));
    fill(view, FLOOR, match->x, match->y, match->w, match->h, false);
    draw_entities(view, client, false);
    draw_level(view, client);
    draw_entities(view, client, true);
    draw_scores(view, client);
}

static void show_title(SDL_Window *window, tbx_client *client) {
    static const char *const STATES[] = {"waiting for players", "get ready", "playing", "paused",
                                         "game over"};
    if (tbx_client_status(client) != TBX_CONNECTED) {
        SDL_SetWindowTitle(window, "Tickbox: connecting");
        return;
    }
    const tbx_match_info *match = tbx_client_match(client);
    const tbx_entity_info *you = tbx_client_find(client, match->you);
    char title[256];
    SDL_snprintf(title, sizeof title, "Tickbox: %s, match %s, %s, score %.0f", match->game, match->code,
                 STATES[match->state], you ? you->score : 0);
    SDL_SetWindowTitle(window, title);
}

static void press_key(tbx_client *client, SDL_Scancode key, bool down) {
    static const SDL_Scancode KEYS[] = {SDL_SCANCODE_SPACE, SDL_SCANCODE_LSHIFT, SDL_SCANCODE_J,
                                        SDL_SCANCODE_K};
    for (size_t index = 0; index < SDL_arraysize(KEYS); index++)
        if (key == KEYS[index]) tbx_client_button(client, tbx_client_button_name(client, index), down);
    if (key == SDL_SCANCODE_ESCAPE) tbx_client_leave(client);
}

static void aim_at(tbx_client *client, double x, double y) {
    const tbx_match_info *match = tbx_client_match(client);
    const tbx_entity_info *you = match ? tbx_client_find(client, match->you) : NULL;
    if (you) tbx_client_aim(client, x - you->x - you->w / 2, y - you->y - you->h / 2);
}

static void read_input(const screen *view, tbx_client *client) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            tbx_client_leave(client);
        } else if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
            press_key(client, event.key.keysym.scancode, event.key.state);
        } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
            size_t index = event.button.button == SDL_BUTTON_LEFT ? 2 : 3;
            tbx_client_button(client, tbx_client_button_name(client, index), event.button.state);
        } else if (event.type == SDL_MOUSEMOTION) {
            aim_at(client, view->x + event.motion.x / view->scale, view->y + event.motion.y / view->scale);
        }
    }
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    int left = keys[SDL_SCANCODE_LEFT] || keys[SDL_SCANCODE_A],
        right = keys[SDL_SCANCODE_RIGHT] || keys[SDL_SCANCODE_D],
        up = keys[SDL_SCANCODE_UP] || keys[SDL_SCANCODE_W],
        down = keys[SDL_SCANCODE_DOWN] || keys[SDL_SCANCODE_S];
    tbx_client_move(client, right - left, down - up);
}

int main(int argc, char **argv) {
    screen view = {.scale = 1};
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(1280, 720, SDL_WINDOW_RESIZABLE, &view.window, &view.renderer) != 0) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    tbx_client *client = tbx_client_connect(&(tbx_client_options){.address = argc > 1 ? argv[1] : NULL,
                                                                  .name = argc > 2 ? argv[2] : "SDL",
                                                                  .match = argc > 3 ? argv[3] : NULL});
    while (tbx_client_update(client) != TBX_CLOSED) {
        set_color(&view, BACKDROP);
        SDL_RenderClear(view.renderer);
        draw_world(&view, client);
        show_title(view.window, client);
        SDL_RenderPresent(view.renderer);
        SDL_Delay(1); // for a display with no vsync to wait on
        read_input(&view, client);
    }
    SDL_Log("%s", tbx_client_reason(client));
    bool left = SDL_strcmp(tbx_client_reason_code(client), "left") == 0;
    tbx_client_free(client);
    SDL_Quit();
    return left ? 0 : 1;
}
