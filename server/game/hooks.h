// The rules that a game's `on` table may hold.
#ifndef TBX_GAME_HOOKS_H
#define TBX_GAME_HOOKS_H

// `enter` and `exit` are tables of functions, by state. The others are functions.
// clang-format off
#define TBX_HOOKS(ROW)                                                                              \
    ROW(join) ROW(leave) ROW(spawn) ROW(press) ROW(contact) ROW(bump) ROW(pickup) ROW(hit) ROW(death) \
    ROW(tick) ROW(message) ROW(bot) ROW(enter) ROW(exit)
// clang-format on

#define TBX_HOOK_NUMBER(name) TBX_HOOK_##name,
typedef enum { TBX_HOOKS(TBX_HOOK_NUMBER) TBX_HOOK_COUNT } tbx_hook;

extern const char *const tbx_hook_names[TBX_HOOK_COUNT];

#endif
