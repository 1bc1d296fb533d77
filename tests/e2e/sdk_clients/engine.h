// The engine that the SDK guide's C client expects. It holds the stick right until it has something to say.
#ifndef ENGINE_H
#define ENGINE_H

#include <stdbool.h>
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <threads.h>
#endif

enum { FRAME_NS = 5000000, MAX_FRAMES = 6000 };
static int frames, boxes;

static bool next_frame(void) {
#ifdef _WIN32
    Sleep(FRAME_NS / 1000000);
#else
    thrd_sleep(&(struct timespec){.tv_nsec = FRAME_NS}, NULL);
#endif
    return frames++ < MAX_FRAMES;
}

static double stick_x(void) {
    return 1;
}

static double stick_y(void) {
    return 0;
}

static void draw_box(double x, double y, double w, double h) {
    boxes += x >= 0 && y >= 0 && w > 0 && h > 0;
}

static void say(const char *text) {
    printf("%s%s\n", text, boxes ? "" : " (and nothing was drawn)");
    frames = MAX_FRAMES;
}

#endif
