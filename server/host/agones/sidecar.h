// Calls to the REST interface of Agones' sidecar, on this machine. Each blocks for up to a second.
#ifndef TBX_HOST_AGONES_SIDECAR_H
#define TBX_HOST_AGONES_SIDECAR_H

#include "base/error.h"

#include <jansson.h>

typedef struct tbx_sidecar tbx_sidecar;

tbx_sidecar *tbx_sidecar_new(int port); // before any other thread starts
void tbx_sidecar_free(tbx_sidecar *sidecar);

typedef enum { TBX_SIDECAR_OK, TBX_SIDECAR_REFUSED, TBX_SIDECAR_NO_REPLY } tbx_sidecar_status;

// Takes ownership of `body`, which may be NULL. On success, `*reply` gets a value for the caller to release,
// unless `reply` is NULL. A call that got no reply may still have taken effect.
tbx_sidecar_status tbx_sidecar_call(tbx_sidecar *sidecar, const char *method, const char *path, json_t *body,
                                    json_t **reply, tbx_error *error);

// The sidecar writes 64-bit numbers as strings, and may leave out a zero or an empty text.
int64_t tbx_sidecar_number(const json_t *object, const char *key);
const char *tbx_sidecar_text(const json_t *object, const char *key);

#endif
