#include "host/system/descriptors.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { OWN_FILES = 512, CLOSING_SOCKETS = 128 }; // most of the first are connections to the backend

void tbx_fill_standard_descriptors(void) {
    int descriptor;
    while ((descriptor = open("/dev/null", O_RDWR)) >= 0 && descriptor <= STDERR_FILENO) continue;
    close(descriptor);
}

tbx_descriptor_budget tbx_budget_descriptors(const tbx_limits *limits, tbx_log *log) {
    int in_use = dup(STDERR_FILENO); // the lowest free descriptor
    close(in_use);
    // An HTTP connection counts twice, because it may hold a file open.
    int64_t websockets = limits->clients + limits->sockets;
    int64_t needed = OWN_FILES + CLOSING_SOCKETS + websockets + 2 * limits->sockets;
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = (rlim_t)(in_use + needed) < files.rlim_max ? (rlim_t)(in_use + needed) : files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    int64_t spare = (int64_t)files.rlim_cur - in_use;
    if (spare >= needed)
        return (tbx_descriptor_budget){limits->sockets, websockets, (int)files.rlim_cur - OWN_FILES};

    int64_t own = tbx_min(OWN_FILES, spare / 4), sockets = spare - own - tbx_min(CLOSING_SOCKETS, spare / 8);
    int64_t http = tbx_clamp(tbx_max(sockets / 6, (sockets - websockets) / 2), 1, limits->sockets);
    tbx_descriptor_budget budget = {http, tbx_clamp(sockets - 2 * http, 1, websockets),
                                    (int)((int64_t)files.rlim_cur - own)};
    if (budget.websockets < limits->clients)
        tbx_log_write(
            log, TBX_LOG_WARNING,
            "the limit of %lld open files allows only %lld WebSockets and %lld HTTP connections: raise "
            "it to %lld with `ulimit -n`, or LimitNOFILE in systemd",
            (long long)files.rlim_cur, (long long)budget.websockets, (long long)http,
            (long long)in_use + needed);
    return budget;
}
