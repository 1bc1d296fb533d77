// Control messages: reliable msgpack maps with a "type". Unknown types and keys are passed over, which is
// how the protocol grows.
#ifndef TBX_WIRE_CONTROL_H
#define TBX_WIRE_CONTROL_H

#include "wire/pack.h"
#include "wire/protocol.h"
#include "wire/unpack.h"

// clang-format off
#define TBX_CONTROL_TYPES(ROW)                                                                          \
    /* from either */                                                                                   \
    ROW(HELLO, "hello")                                                                                 \
    /* from a client */                                                                                 \
    ROW(JOIN, "join") ROW(LIST, "list") ROW(LEAVE, "leave") ROW(PAUSE, "pause") ROW(READY, "ready")     \
    ROW(FOLLOW, "follow") ROW(MESSAGE, "message")                                                       \
    /* from the server */                                                                               \
    ROW(WELCOME, "welcome") ROW(SETUP, "setup") ROW(KIND, "kind") ROW(WALLS, "walls") ROW(PATH, "path") \
    ROW(START, "start") ROW(MATCHES, "matches") ROW(BYE, "bye") ROW(REDIRECT, "redirect")               \
    ROW(NOTICE, "notice") ROW(SHAPES, "shapes") ROW(CONTROLLER, "controller") ROW(MODULE, "module")

// A key has the same type in every message. An absent key reads as zero or empty, and such a value is not
// written.
#define TBX_CONTROL_KEYS(ROW)                                                                           \
    ROW(INT, version) ROW(INT, id) ROW(INT, epoch) ROW(INT, tick) ROW(INT, tick_rate) ROW(INT, interval)\
    ROW(INT, unit) ROW(INT, grace_ms) ROW(INT, port) ROW(INT, simulation) ROW(INT, controller)          \
    ROW(INT, module) ROW(INT, score_to_win) ROW(INT, time_limit) ROW(INT, scoring)                      \
    ROW(STRING, art) ROW(BOOL, chat) ROW(PACKED, labels)                                                \
    ROW(BOOL, create) ROW(BOOL, spectate) ROW(BOOL, on) ROW(BOOL, ready) ROW(BOOL, fresh)               \
    ROW(STRING, name) ROW(STRING, match) ROW(STRING, level) ROW(STRING, code) ROW(STRING, reason)       \
    ROW(STRING, token) ROW(BINARY, resume) ROW(BINARY, ticket)                                          \
    ROW(STRING, cipher) ROW(BINARY, key) ROW(BINARY, identity) ROW(BINARY, proof)                       \
    ROW(PACKED, options) ROW(PACKED, data) ROW(PACKED, bounds) ROW(PACKED, buttons) ROW(PACKED, teams)  \
    ROW(PACKED, fields) ROW(PACKED, items) ROW(PACKED, view) ROW(PACKED, state) ROW(BINARY, source)
// clang-format on

#define TBX_CONTROL_TYPE(name, text) TBX_MSG_##name,
typedef enum { TBX_MSG_UNKNOWN, TBX_CONTROL_TYPES(TBX_CONTROL_TYPE) } tbx_control_type;

typedef int64_t tbx_key_INT;
typedef bool tbx_key_BOOL;
typedef tbx_span tbx_key_STRING, tbx_key_BINARY, tbx_key_PACKED;

#define TBX_CONTROL_MEMBER(form, name) tbx_key_##form name;
typedef struct {
    tbx_control_type type;
    TBX_CONTROL_KEYS(TBX_CONTROL_MEMBER)
} tbx_control;

void tbx_write_control(tbx_writer *writer, const tbx_control *message);

// Spans point into `bytes`. After a failure, the keys that could be read are still set.
bool tbx_read_control(tbx_span bytes, tbx_control *message);

tbx_span tbx_span_of(const char *text); // NULL gives an empty one

static inline tbx_span tbx_written(const tbx_writer *writer) {
    return (tbx_span){writer->data, writer->size};
}

// Copies text into a buffer, with a NUL, cut short between two characters if it must be.
void tbx_span_copy(char *buffer, size_t capacity, tbx_span text);

#endif
