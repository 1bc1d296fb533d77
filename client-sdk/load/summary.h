// A run's result on the terminal.
#ifndef TBX_LOAD_SUMMARY_H
#define TBX_LOAD_SUMMARY_H

#include "load/verdict.h"

void tbx_print_table(const tbx_verdict *verdict);
void tbx_print_json(const tbx_verdict *verdict);
void tbx_print_problems(const tbx_verdict *verdict); // to standard error

#endif
