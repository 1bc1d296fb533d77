#include "store/database.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { APPLICATION_ID = 0x54425852, BUSY_TIMEOUT_MS = 1000 }; // "TBXR"

// A database of version N has had the first N migrations. Never change a released migration: add another.
static const char *const MIGRATIONS[] = {
    "CREATE TABLE rounds ("
    "  number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, game TEXT NOT NULL,"
    "  level TEXT NOT NULL, match TEXT NOT NULL, private INTEGER NOT NULL, round INTEGER NOT NULL,"
    "  started_at_ms INTEGER NOT NULL, ended_at_ms INTEGER NOT NULL, played_ms INTEGER NOT NULL,"
    "  outcome TEXT NOT NULL, winner TEXT);"
    "CREATE INDEX rounds_by_match ON rounds (match);"
    "CREATE TABLE players ("
    "  round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE, seat INTEGER NOT NULL, player TEXT,"
    "  name TEXT NOT NULL, team TEXT, score INTEGER NOT NULL, won INTEGER NOT NULL, bot INTEGER NOT NULL,"
    "  PRIMARY KEY (round, seat)) WITHOUT ROWID;"
    "CREATE INDEX players_by_who ON players (coalesce(player, name), round);"
    "CREATE TABLE teams ("
    "  round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE, name TEXT NOT NULL,"
    "  score INTEGER NOT NULL, PRIMARY KEY (round, name)) WITHOUT ROWID;"
    // Totals are updated with each round, so that a leaderboard query need not read the whole history.
    "CREATE TABLE totals ("
    "  game TEXT NOT NULL, has_token INTEGER NOT NULL, who TEXT NOT NULL, name TEXT NOT NULL,"
    "  rounds INTEGER NOT NULL, wins INTEGER NOT NULL, score INTEGER NOT NULL, best INTEGER NOT NULL,"
    "  PRIMARY KEY (game, has_token, who)) WITHOUT ROWID;"
    "CREATE INDEX totals_by_wins ON totals (game, wins DESC, score DESC);"
    "CREATE INDEX totals_by_score ON totals (game, score DESC, wins DESC);"
    "CREATE INDEX totals_by_best ON totals (game, best DESC, wins DESC);",

    "CREATE TABLE saved ("
    "  game TEXT NOT NULL, account TEXT NOT NULL, revision TEXT NOT NULL, value TEXT NOT NULL,"
    "  saved_at_ms INTEGER NOT NULL, PRIMARY KEY (game, account));"
    "CREATE TABLE refused ("
    "  game TEXT NOT NULL, account TEXT NOT NULL, seat TEXT NOT NULL, revision TEXT NOT NULL,"
    "  value TEXT NOT NULL, refused_at_ms INTEGER NOT NULL, UNIQUE (game, account, seat));"
    // A result's row has no account and no base.
    "CREATE TABLE outbox ("
    "  number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, game TEXT NOT NULL, account TEXT,"
    "  base TEXT, value TEXT NOT NULL);"
    "CREATE INDEX outbox_by_account ON outbox (game, account);",
};

static const char *const OUTCOMES[] = {[TBX_OUTCOME_NONE] = "none",
                                       [TBX_OUTCOME_PLAYER] = "player",
                                       [TBX_OUTCOME_TEAM] = "team",
                                       [TBX_OUTCOME_EVERYONE] = "everyone",
                                       [TBX_OUTCOME_PLAYERS] = "players"};

bool tbx_database_fail(sqlite3 *database, tbx_error *error) {
    int code = sqlite3_errcode(database), cause = sqlite3_system_errno(database);
    if (code != SQLITE_IOERR && code != SQLITE_CANTOPEN)
        return TBX_FAIL(error, "%s", sqlite3_errmsg(database));
    return TBX_FAIL(error, "%s (%s)", sqlite3_errmsg(database),
                    cause ? strerror(cause) : "is the disk full?");
}

sqlite3_stmt *tbx_database_prepare(sqlite3 *database, const char *sql, const char *forms, ...) {
    sqlite3_stmt *statement;
    if (!database || sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK) return NULL;
    va_list values;
    va_start(values, forms);
    for (int index = 0; forms[index]; index++) {
        if (forms[index] == 'i')
            sqlite3_bind_int64(statement, index + 1, va_arg(values, int64_t));
        else
            sqlite3_bind_text(statement, index + 1, va_arg(values, const char *), -1, SQLITE_STATIC);
    }
    va_end(values);
    return statement;
}

bool tbx_database_finish(sqlite3_stmt *statement) {
    bool done = statement && sqlite3_step(statement) == SQLITE_DONE;
    sqlite3_finalize(statement);
    return done;
}

bool tbx_database_execute(sqlite3 *database, const char *sql) {
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

const char *tbx_database_text(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

static bool read_version(sqlite3 *database, size_t *version, tbx_error *error) {
    sqlite3_stmt *row = tbx_database_prepare(database,
                                             "SELECT user_version, application_id, (SELECT count(*) FROM "
                                             "sqlite_master) FROM pragma_user_version, pragma_application_id",
                                             "");
    bool read = row && sqlite3_step(row) == SQLITE_ROW;
    bool is_ours = read && (sqlite3_column_int(row, 1) == APPLICATION_ID || sqlite3_column_int(row, 2) == 0);
    *version = read ? (size_t)sqlite3_column_int(row, 0) : 0;
    if (!read) tbx_database_fail(database, error);
    sqlite3_finalize(row);
    if (!read) return false;
    if (!is_ours) return TBX_FAIL(error, "it is another program's database");
    return *version <= TBX_COUNT(MIGRATIONS) ||
           TBX_FAIL(error, "a later Tickbox wrote it: its format is %zu, and this one knows up to %zu",
                    *version, TBX_COUNT(MIGRATIONS));
}

// Another program's file is left unchanged. The version is read again inside the transaction, in case another
// server has just migrated the file.
static bool migrate(sqlite3 *database, tbx_error *error) {
    size_t version;
    if (!read_version(database, &version, error)) return false;
    if (!tbx_database_execute(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"))
        return tbx_database_fail(database, error);
    if (version == TBX_COUNT(MIGRATIONS)) return true;
    if (!tbx_database_execute(database, "BEGIN IMMEDIATE")) return tbx_database_fail(database, error);
    if (!read_version(database, &version, error)) return false;
    for (; version < TBX_COUNT(MIGRATIONS); version++)
        if (!tbx_database_execute(database, MIGRATIONS[version])) return tbx_database_fail(database, error);
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %zu; COMMIT",
             APPLICATION_ID, version);
    return tbx_database_execute(database, stamp) || tbx_database_fail(database, error);
}

sqlite3 *tbx_database_open(const char *path, bool to_write, tbx_error *error) {
    sqlite3 *database;
    int mode = to_write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    bool ok = sqlite3_open_v2(path, &database, mode, NULL) == SQLITE_OK || tbx_database_fail(database, error);
    sqlite3_busy_timeout(database, BUSY_TIMEOUT_MS);
    if (ok && to_write && sqlite3_db_readonly(database, "main")) ok = TBX_FAIL(error, "it is read-only");
    if (ok && (!to_write || migrate(database, error))) return database;
    tbx_error_set(error, "%s: %s", path, error->text);
    int code = sqlite3_errcode(database), cause = sqlite3_system_errno(database);
    sqlite3_close(database);
    errno = code == SQLITE_FULL || code == SQLITE_IOERR ? ENOSPC : code == SQLITE_CANTOPEN ? cause : 0;
    return NULL;
}

static const char *or_null(const char *text) {
    return text[0] ? text : NULL;
}

static bool write_player(sqlite3 *database, const tbx_result *result, int64_t number, size_t seat) {
    const tbx_player_result *player = &result->players.items[seat];
    const char *account = or_null(player->player);
    if (!TBX_DATABASE_RUN(database, "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "iitttiii", number,
                          (int64_t)seat, account, player->name, or_null(player->team), player->score,
                          (int64_t)player->won, (int64_t)player->is_bot))
        return false;
    return player->is_bot ||
           TBX_DATABASE_RUN(
               database,
               "INSERT INTO totals VALUES (?1, ?2 IS NOT NULL, coalesce(?2, ?3), ?3, 1, ?4, ?5, ?5) "
               "ON CONFLICT (game, has_token, who) DO UPDATE SET name = ?3, rounds = rounds + 1, "
               "wins = wins + ?4, score = score + ?5, best = max(best, ?5)",
               "tttii", result->game, account, player->name, (int64_t)player->won, player->score);
}

bool tbx_database_write_round(sqlite3 *database, const tbx_result *result) {
    bool ok = TBX_DATABASE_RUN(
        database,
        "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
        "ttttiiiiitt", result->id, result->game, result->level, result->match, (int64_t)result->is_private,
        result->round, result->started_at_ms, result->ended_at_ms, result->played_ms,
        OUTCOMES[result->outcome], or_null(result->winner));
    if (sqlite3_changes(database) == 0) return ok;
    int64_t number = sqlite3_last_insert_rowid(database);
    for (size_t seat = 0; ok && seat < result->players.count; seat++)
        ok = write_player(database, result, number, seat);
    for (size_t team = 0; ok && team < result->team_count; team++)
        ok = TBX_DATABASE_RUN(database, "INSERT INTO teams VALUES (?, ?, ?)", "iti", number,
                              result->teams[team].name, result->teams[team].score);
    return ok;
}
