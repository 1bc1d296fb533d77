#include "host/restart.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define VARIABLE "TICKBOX_INHERITED"
enum { TRIAL_TIMEOUT_S = 30, VARIABLE_BYTES = 64 + 6 * TBX_MAX_WORKERS };

extern char **environ;

tbx_inheritance tbx_take_inheritance(void) {
    tbx_inheritance taken = {0};
    char *at = getenv(VARIABLE);
    if (!at) return taken;
    taken.tick_rate = (int)strtol(at, &at, 10);
    taken.http_port = (uint16_t)strtol(at, &at, 10);
    for (size_t index = 0; index < TBX_MAX_WORKERS; index++)
        taken.ports[index] = (uint16_t)strtol(at, &at, 10);
    unsetenv(VARIABLE);
    return taken;
}

static char *write_variable(const tbx_inheritance *given, char text[VARIABLE_BYTES]) {
    int size = snprintf(text, VARIABLE_BYTES, VARIABLE "=%d %d", given->tick_rate, given->http_port);
    for (size_t index = 0; index < TBX_MAX_WORKERS; index++)
        size += snprintf(text + size, VARIABLE_BYTES - (size_t)size, " %d", given->ports[index]);
    return text;
}

struct tbx_trial {
    uv_process_t child;
    uv_pipe_t errors;
    uv_timer_t deadline;
    int open_handles;
    bool is_running;
    char output[4096]; // the end of it, after any warnings, is the cause
    size_t output_size;
    tbx_error refusal; // unless the output has a better one; empty after a success
    tbx_trial_callback *done;
    void *context;
};

static void note_closed(uv_handle_t *handle) {
    tbx_trial *self = handle->data;
    if (--self->open_handles > 0) return;
    char *cause = self->output;
    for (char *at = cause; (at = strstr(at, "\ntickbox")); at++) cause = at + 1;
    cause[strcspn(cause, "\n")] = 0;
    if (self->done)
        self->done(self->context, !self->refusal.text[0] ? NULL : cause[0] ? cause : self->refusal.text);
    free(self);
}

static void close_handle(void *handle) {
    if (!uv_is_closing(handle)) uv_close(handle, note_closed);
}

static void close_all(tbx_trial *self) {
    close_handle(&self->child);
    close_handle(&self->errors);
    close_handle(&self->deadline);
}

static void offer_buffer(uv_handle_t *pipe, size_t wanted, uv_buf_t *buffer) {
    (void)wanted;
    tbx_trial *self = pipe->data;
    size_t half = sizeof self->output / 2;
    if (self->output_size == sizeof self->output - 1) {
        memmove(self->output, self->output + half, half);
        self->output_size -= half;
    }
    *buffer = uv_buf_init(self->output + self->output_size,
                          (unsigned)(sizeof self->output - 1 - self->output_size));
}

static void take_output(uv_stream_t *pipe, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    tbx_trial *self = pipe->data;
    if (size >= 0) {
        self->output[self->output_size += (size_t)size] = 0;
        return;
    }
    close_handle(pipe);
    if (!self->is_running) close_all(self);
}

static void take_exit(uv_process_t *child, int64_t status, int signal) {
    tbx_trial *self = child->data;
    self->is_running = false;
    if (signal && !self->refusal.text[0])
        tbx_error_set(&self->refusal, "the program on disk ended on signal %d", signal);
    if (status)
        tbx_error_set(&self->refusal, "the program on disk ended with status %lld", (long long)status);
    if (uv_is_closing((uv_handle_t *)&self->errors)) close_all(self);
}

static void give_up(uv_timer_t *deadline) {
    tbx_trial *self = deadline->data;
    tbx_error_set(&self->refusal, "the program on disk took over %d seconds to load the game",
                  TRIAL_TIMEOUT_S);
    close_handle(&self->errors);
    if (self->is_running)
        uv_process_kill(&self->child, SIGKILL);
    else
        close_all(self);
}

void tbx_trial_cancel(tbx_trial *trial) {
    if (!trial) return;
    trial->done = NULL;
    give_up(&trial->deadline);
}

tbx_trial *tbx_trial_start(uv_loop_t *loop, char *const *command, const tbx_inheritance *inheritance,
                           tbx_trial_callback *done, void *context) {
    tbx_trial *self = tbx_alloc(1, sizeof *self);
    *self = (tbx_trial){.open_handles = 3, .done = done, .context = context};
    uv_pipe_init(loop, &self->errors, 0);
    uv_timer_init(loop, &self->deadline);
    char variable[VARIABLE_BYTES];
    TBX_ARRAY(char *) arguments = {0}, environment = {0};
    for (char *const *each = command; *each; each++) {
        TBX_PUSH(&arguments, *each);
        if (each == command + 1) TBX_PUSH(&arguments, "--dry-run");
    }
    for (char **each = environ; *each; each++) TBX_PUSH(&environment, *each);
    TBX_PUSH(&environment, write_variable(inheritance, variable));
    TBX_PUSH(&arguments, NULL);
    TBX_PUSH(&environment, NULL);
    uv_stdio_container_t streams[] = {
        {UV_IGNORE}, {UV_IGNORE}, {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {(uv_stream_t *)&self->errors}}};
    int failure = uv_spawn(loop, &self->child,
                           &(uv_process_options_t){take_exit, command[0], arguments.items, environment.items,
                                                   .stdio_count = TBX_COUNT(streams), streams});
    free(arguments.items);
    free(environment.items);
    self->child.data = self->errors.data = self->deadline.data = self;
    self->is_running = !failure;
    if (failure) {
        tbx_error_set(&self->refusal, "%s: %s", command[0], uv_strerror(failure));
        close_all(self);
    } else {
        uv_read_start((uv_stream_t *)&self->errors, offer_buffer, take_output);
        uv_timer_start(&self->deadline, give_up, (uint64_t)TRIAL_TIMEOUT_S * 1000, 0);
    }
    return self;
}

bool tbx_become(char *const *command, const tbx_inheritance *inheritance, tbx_error *error) {
    char variable[VARIABLE_BYTES];
    setenv(VARIABLE, write_variable(inheritance, variable) + sizeof VARIABLE, true);
    execvp(command[0], command);
    return TBX_FAIL(error, "cannot restart: %s: %s", command[0], strerror(errno));
}
