// A run as one HTML file, which runs no script and loads nothing.
#ifndef TBX_LOAD_REPORT_H
#define TBX_LOAD_REPORT_H

#include "load/verdict.h"

#include <stdio.h>

bool tbx_write_report(const char *path, const tbx_verdict *verdict, const tbx_timeline *timeline,
                      tbx_error *error);

#endif
