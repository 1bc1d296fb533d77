// The process's file descriptors: the standard three, and how many sockets it can hold.
#ifndef TBX_HOST_SYSTEM_DESCRIPTORS_H
#define TBX_HOST_SYSTEM_DESCRIPTORS_H

#include "host/system/log.h"

// Opens /dev/null as any of 0, 1 and 2 that is closed. Otherwise a socket would get that number, and the log.
void tbx_fill_standard_descriptors(void);

typedef struct {
    int64_t http_connections, websockets;
    int highest_socket; // the descriptors above it are kept for the server's own files
} tbx_descriptor_budget;

// Raises the limit on open files as far as the limits need and the system allows, and warns if that is less.
tbx_descriptor_budget tbx_budget_descriptors(const tbx_limits *limits, tbx_log *log);

#endif
