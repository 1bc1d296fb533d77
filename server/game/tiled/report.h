// The report of a map's load: its first error, its warnings, what it ignored, and how much of each budget it
// used.
#ifndef TBX_GAME_TILED_REPORT_H
#define TBX_GAME_TILED_REPORT_H

#include "game/tiled/map.h"

#include <jansson.h>

enum {
    TBX_MAX_NESTING = 32,    // of groups, and of templates
    TBX_MAX_NAME_BYTES = 255 // a longer name matches nothing, so that no look-up is slow
};

typedef enum {
    TBX_BUDGET_CELLS,
    TBX_BUDGET_UNPACKED_BYTES,
    TBX_BUDGET_TREE_BYTES,
    TBX_BUDGET_OBJECTS,
    TBX_BUDGET_SHAPE_STEPS,
    TBX_BUDGET_SHAPE_POINTS,
    TBX_BUDGET_COUNT
} tbx_budget;

typedef struct {
    tbx_map *map;
    tbx_error *error;
    bool failed; // sticky: readers go on with harmless values, and loops stop
    uint64_t spent[TBX_BUDGET_COUNT];
    size_t warning_count; // includes those past the limit, which are dropped
    json_t *ignored;      // a set
} tbx_report;

// A place in a file's tree, with what a message needs to point at it.
typedef struct {
    tbx_report *report;
    const char *file;
    json_t *json;
    const char *noun; // "layer", or NULL for a whole file
    json_t *owner;    // the JSON that `noun` names: `json` or an ancestor of it
} tbx_node;

// Keeps the first failure only. Returns false.
TBX_PRINTF(2) bool tbx_report_fail(const tbx_node *at, const char *format, ...);
void tbx_report_warn(const tbx_node *at, const char *text);
void tbx_report_ignored(tbx_report *report, const char *name);

// Returns the location with which a warning would begin. The map owns it.
const char *tbx_report_keep_location(const tbx_node *at);

// Charges a budget. Returns false if it is exceeded, or if the load has already failed.
bool tbx_report_spend(const tbx_node *at, tbx_budget budget, uint64_t amount);

// Adds how many warnings were left out, and frees the report's own memory.
void tbx_report_close(tbx_report *report);

bool tbx_name_is_usable(const char *name);

#endif
