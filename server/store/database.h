// The results database's format, and writing rounds to it.
#ifndef TBX_STORE_DATABASE_H
#define TBX_STORE_DATABASE_H

#include "base/error.h"
#include "hub/result.h"

#include <sqlite3.h>

typedef TBX_ARRAY(tbx_result *) tbx_results;

// With `to_write`, the database is first created or migrated to this version. After a failure, errno is
// ENOSPC or EDQUOT if the disk may only be full.
sqlite3 *tbx_database_open(const char *path, bool to_write, tbx_error *error);

// A result that is already stored is skipped, so a write with an unknown outcome can be repeated.
bool tbx_database_write_round(sqlite3 *database, const tbx_result *result);

// Prepares `sql` with a value for each letter of `forms`: i for an int64_t, and t for text or NULL. The texts
// must outlive the statement. Returns NULL after a failure.
sqlite3_stmt *tbx_database_prepare(sqlite3 *database, const char *sql, const char *forms, ...);

// Runs a prepared statement that gives no rows, and frees it. It may be NULL.
bool tbx_database_finish(sqlite3_stmt *statement);
#define TBX_DATABASE_RUN(...) tbx_database_finish(tbx_database_prepare(__VA_ARGS__))
bool tbx_database_execute(sqlite3 *database, const char *sql);

const char *tbx_database_text(sqlite3_stmt *row, int column); // empty for NULL

#define TBX_SQL_DATE(column) "strftime('%Y-%m-%dT%H:%M:%fZ', " column " / 1000.0, 'unixepoch')"

// Copies the database's last error into `error`, and returns false.
bool tbx_database_fail(sqlite3 *database, tbx_error *error);

#endif
