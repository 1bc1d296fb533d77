// tickbox.h as tables, from which the class's methods and its dictionaries follow.
#ifndef TBX_GODOT_TABLES_H
#define TBX_GODOT_TABLES_H

#include "data.h"

enum { MAX_PARAMETERS = 3 };

typedef enum {
    C_VOID,
    C_BOOL,
    C_INT32,
    C_UINT32,
    C_INT64,
    C_SIZE,
    C_DOUBLE,
    C_TEXT,
    C_ENUM,
    C_DATA,
    C_MAP,
    C_POINTS,
    C_STRUCT
} c_type;

// A struct's field, or a function's parameter. A list of them ends in one with no name.
typedef struct {
    const char *name;
    c_type type;
    size_t offset;
    const char *const *values; // the names of an enum's, up to a NULL
    variant key;               // the name again, made at its first use
} field;

typedef union {
    bool flag;
    int32_t int32;
    uint32_t uint32;
    size_t size;
    double number;
    const char *text;
    tbx_data data;
} argument;

typedef struct {
    const char *name;
    variant (*call)(tbx_client *client, const argument *given);
    c_type result;
    field parameters[MAX_PARAMETERS + 1];
} method;

extern const method METHODS[]; // ends in one with no name
extern const field OPTIONS[];

// Null for NULL.
variant variant_of_struct(const void *from, field *fields);
variant variant_of_enum(int value, const char *const *names);

#endif
