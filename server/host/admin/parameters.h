// What an operation takes: in the query of a GET, or the JSON body of a POST. Anything else is refused.
#ifndef TBX_HOST_ADMIN_PARAMETERS_H
#define TBX_HOST_ADMIN_PARAMETERS_H

#include "host/admin/call.h"

enum { TBX_MAX_PARAMETERS = 4, TBX_MAX_ARGUMENT = 200 };

typedef struct {
    const char *name; // NULL ends a list
    enum { TBX_TAKES_TEXT, TBX_TAKES_WHOLE, TBX_TAKES_BOOLEAN } type;
    int64_t preset, lowest, highest; // of a whole number
} tbx_parameter;

// Adds to the call's arguments, or fails it.
bool tbx_read_arguments(tbx_call *call, const tbx_http_request *request,
                        const tbx_parameter parameters[TBX_MAX_PARAMETERS]);

#endif
