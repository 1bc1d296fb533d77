// The results database's format, and writing rounds to it.
#ifndef TBX_STORE_DATABASE_H
#define TBX_STORE_DATABASE_H

#include "base/error.h"
#include "hub/result.h"

#include <sqlite3.h>

typedef TBX_ARRAY(tbx_result *) tbx_results;

// With `to_write`, the database is first created or migrated to this version.
sqlite3 *tbx_database_open(const char *path, bool to_write, tbx_error *error);

// Writes all the results in one transaction. A result that is already stored is skipped, so a write with an
// unknown outcome can be repeated.
bool tbx_database_write(sqlite3 *database, const tbx_results *results, tbx_error *error);

// Prepares `sql` with a value for each letter of `forms`: i for an int64_t, and t for text or NULL. The texts
// must outlive the statement. Returns NULL after a failure.
sqlite3_stmt *tbx_database_prepare(sqlite3 *database, const char *sql, const char *forms, ...);

// Copies the database's last error into `error`, and returns false.
bool tbx_database_fail(sqlite3 *database, tbx_error *error);

#endif
