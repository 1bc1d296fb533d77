// Signed HTTP calls to the studio's backend, any number at once. One thread makes the calls and waits.
#ifndef TBX_BACKEND_BACKEND_H
#define TBX_BACKEND_BACKEND_H

#include "hub/hub.h"

#include <jansson.h>

typedef struct tbx_backend tbx_backend;

// It is valid only during the callback.
typedef struct {
    long status;         // 0 if no whole answer came
    json_t *body;        // NULL unless it is JSON
    const char *summary; // of the call and its answer, for reporting an answer that is of no use
} tbx_backend_answer;

typedef struct {
    const char *method, *path;
    const tbx_saved_key *query; // or NULL
    const char *body;           // JSON, or NULL
    int64_t timeout_ms;
    void (*done)(void *context, const tbx_backend_answer *answer);
    void *context;
} tbx_backend_request;

// Calls are signed with the hub's first secret.
tbx_backend *tbx_backend_open(const char *url, tbx_hub *hub, tbx_error *error);

// Abandons the calls in progress, with no callback. `backend` may be NULL.
void tbx_backend_close(tbx_backend *backend);

// Copies what it needs of the request.
void tbx_backend_call(tbx_backend *backend, const tbx_backend_request *request);

// Waits for traffic or tbx_backend_wake, and then runs the callbacks of the calls that have ended.
void tbx_backend_wait(tbx_backend *backend, int timeout_ms);

// Any thread may call this.
void tbx_backend_wake(tbx_backend *backend);

#endif
