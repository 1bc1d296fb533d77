// Formats a load's errors and warnings, and tracks its budgets.
#define _POSIX_C_SOURCE 200809L
#include "game/tiled/report.h"

#include <stdarg.h>
#include <string.h>

enum { MAX_WARNINGS = 50 };

static const struct {
    uint64_t limit;
    const char *text;
} budgets[TBX_BUDGET_COUNT] = {
    [TBX_BUDGET_CELLS] = {1 << 24, "16 million (16,777,216) cells over all tile layers"},
    [TBX_BUDGET_UNPACKED_BYTES] = {256 << 20, "256 MiB unpacked"},
    [TBX_BUDGET_TREE_BYTES] = {1 << 30, "1 GiB of memory for its elements and values"},
    [TBX_BUDGET_OBJECTS] = {TBX_MAX_MAP_OBJECTS, "65,536 objects of the game's kinds"},
    [TBX_BUDGET_SHAPE_STEPS] = {1 << 28, "268 million steps to turn shapes into walls"},
    [TBX_BUDGET_SHAPE_POINTS] = {TBX_MAX_MAP_POINTS, "1,048,576 points in its sloped and round walls"},
};

bool tbx_name_is_usable(const char *name) {
    return name && name[0] && strnlen(name, TBX_MAX_NAME_BYTES + 1) <= TBX_MAX_NAME_BYTES;
}

// A location reads `level.tmx:12: object 7 "door"`. JSON files give no line number.
static void locate(const tbx_node *at, tbx_error *out) {
    const json_t *id = json_object_get(at->owner, "id");
    const char *name = json_string_value(json_object_get(at->owner, "name"));
    json_int_t line = json_integer_value(json_object_get(at->json, "#line"));

    tbx_error_set(out, "%s", at->file);
    if (line) tbx_error_set(out, "%s:%lld", out->text, (long long)line);
    if (at->noun) {
        tbx_error_set(out, "%s: %s", out->text, at->noun);
        if (json_is_number(id)) tbx_error_set(out, "%s %.10g", out->text, json_number_value(id));
        if (tbx_name_is_usable(json_string_value(id)))
            tbx_error_set(out, "%s %s", out->text, json_string_value(id));
        if (tbx_name_is_usable(name)) tbx_error_set(out, "%s \"%s\"", out->text, name);
    }
}

static void prefix_location(const tbx_node *at, const char *text, tbx_error *out) {
    locate(at, out);
    tbx_error_set(out, "%s: %s", out->text, text);
}

const char *tbx_report_keep_location(const tbx_node *at) {
    tbx_error location;
    locate(at, &location);
    tbx_report_spend(at, TBX_BUDGET_UNPACKED_BYTES, strlen(location.text));
    char *kept = tbx_clone_text(location.text);
    TBX_PUSH(&at->report->map->sources, kept);
    return kept;
}

bool tbx_report_fail(const tbx_node *at, const char *format, ...) {
    if (at->report->failed) return false;
    at->report->failed = true;
    tbx_error reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    prefix_location(at, reason.text, at->report->error);
    return false;
}

void tbx_report_warn(const tbx_node *at, const char *text) {
    if (++at->report->warning_count > MAX_WARNINGS) return;
    tbx_error warning;
    prefix_location(at, text, &warning);
    TBX_PUSH(&at->report->map->warnings, tbx_clone_text(warning.text));
}

void tbx_report_ignored(tbx_report *report, const char *name) {
    if (!tbx_name_is_usable(name) || json_object_get(report->ignored, name)) return;
    if (!report->ignored) report->ignored = json_object();
    json_object_set_new_nocheck(report->ignored, name, json_true());
    TBX_PUSH(&report->map->ignored, tbx_clone_text(name));
}

bool tbx_report_spend(const tbx_node *at, tbx_budget budget, uint64_t amount) {
    if (amount > budgets[budget].limit - at->report->spent[budget])
        return tbx_report_fail(at, "the level is past the limit of %s", budgets[budget].text);
    at->report->spent[budget] += amount;
    return !at->report->failed;
}

void tbx_report_close(tbx_report *report) {
    json_decref(report->ignored);
    if (report->warning_count <= MAX_WARNINGS) return;
    char rest[64];
    snprintf(rest, sizeof rest, "%zu more warnings are left out", report->warning_count - MAX_WARNINGS);
    TBX_PUSH(&report->map->warnings, tbx_clone_text(rest));
}
