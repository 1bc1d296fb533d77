// The methods of TickboxConnection, a class that holds one tbx_client.
#ifndef TBX_GODOT_CONNECTION_H
#define TBX_GODOT_CONNECTION_H

#include "tables.h"

typedef struct {
    tbx_client *client; // NULL unless it is open
} connection;

extern const method OPEN, CLOSE;

GDExtensionVariantType godot_type_of(c_type type);

// There is an argument for each of the method's parameters. A wrong one is reported, and the call does
// nothing.
variant connection_call(connection *self, const method *called, const variant *const *arguments);

#endif
