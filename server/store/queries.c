// Reading results. Each query has a connection of its own, and SQLite makes the JSON of each row.
#include "store/writer.h"

#include <stdio.h>

#define BOOLEAN(column) "json(iif(" column ", 'true', 'false'))"

// clang-format off
#define RESULT                                                                                          \
    "json_object('id', id, 'game', game, 'level', level, 'match', match,"                               \
    "  'private', " BOOLEAN("private") ", 'round', round,"                                              \
    "  'started_at', " TBX_SQL_DATE("started_at_ms") ", 'ended_at', " TBX_SQL_DATE("ended_at_ms") ","   \
    "  'played_ms', played_ms, 'outcome', outcome, 'winner', winner,"                                   \
    "  'players', (SELECT json_group_array(json_object('name', name, 'player', player, 'team', team,"   \
    "      'score', score, 'won', " BOOLEAN("won") ", 'bot', " BOOLEAN("bot") "))"                      \
    "    FROM (SELECT * FROM players WHERE players.round = number ORDER BY score DESC, seat)),"         \
    "  'teams', (SELECT json_group_array(json_object('name', name, 'score', score))"                    \
    "    FROM (SELECT * FROM teams WHERE teams.round = number ORDER BY score DESC, name)))"
#define RESULTS "SELECT " RESULT ", number FROM rounds WHERE number < ?1"
// clang-format on

bool tbx_outbox_add_result(sqlite3 *database, const tbx_result *result) {
    return TBX_DATABASE_RUN(database,
                            "INSERT OR IGNORE INTO outbox (id, game, value) SELECT id, game, " RESULT
                            " FROM rounds WHERE id = ?",
                            "t", result->id);
}

// Returns up to `limit` rows as JSON, and closes the connection. If there are more rows, `last` gets the
// second column of the last row returned.
static json_t *collect(sqlite3 *database, sqlite3_stmt *rows, int64_t limit, int64_t *last,
                       tbx_error *error) {
    json_t *list = json_array();
    int status = SQLITE_ERROR;
    while (rows && (status = sqlite3_step(rows)) == SQLITE_ROW && limit-- > 0) {
        json_array_append_new(list, json_loads((const char *)sqlite3_column_text(rows, 0), 0, NULL));
        *last = sqlite3_column_int64(rows, 1);
    }
    if (status == SQLITE_DONE) *last = 0;
    if (status != SQLITE_DONE && status != SQLITE_ROW) {
        tbx_database_fail(database, error);
        json_decref(list);
        list = NULL;
    }
    sqlite3_finalize(rows);
    sqlite3_close(database);
    return list;
}

json_t *tbx_store_results(tbx_store *store, const tbx_results_query *query, tbx_error *error) {
    sqlite3 *database = tbx_database_open(store->path, false, error);
    if (!database) return NULL;
    // The query has only the conditions in use, so that SQLite can use an index for each.
    char sql[2048];
    snprintf(sql, sizeof sql, "%s %s %s %s ORDER BY number DESC", RESULTS, query->id ? "AND id = ?2" : "",
             query->match ? "AND match = upper(?3)" : "",
             query->player ? "AND number IN (SELECT round FROM players WHERE coalesce(player, name) = ?4)"
                           : "");
    sqlite3_stmt *rows =
        tbx_database_prepare(database, sql, "ittt", query->before ? query->before : INT64_MAX, query->id,
                             query->match, query->player);
    int64_t next = 0;
    json_t *results = collect(database, rows, query->limit, &next, error);
    return results ? json_pack("{so so}", "results", results, "next", next ? json_integer(next) : json_null())
                   : NULL;
}

json_t *tbx_store_leaderboard(tbx_store *store, const tbx_leaderboard_query *query, tbx_error *error) {
    static const char *const orders[] = {[TBX_BY_WINS] = "wins DESC, score DESC",
                                         [TBX_BY_SCORE] = "score DESC, wins DESC",
                                         [TBX_BY_BEST] = "best DESC, wins DESC"};
    sqlite3 *database = tbx_database_open(store->path, false, error);
    if (!database) return NULL;
    char sql[512];
    snprintf(sql, sizeof sql,
             "SELECT json_object('player', iif(has_token, who, NULL), 'name', name, 'rounds', rounds, "
             "'wins', wins,"
             " 'score', score, 'best', best), 0 FROM totals WHERE game = ? ORDER BY %s, has_token, who"
             " LIMIT -1 OFFSET ?",
             orders[query->order]);
    sqlite3_stmt *rows = tbx_database_prepare(database, sql, "ti", query->game, query->offset);
    json_t *board = collect(database, rows, query->limit, &(int64_t){0}, error);
    for (size_t index = 0; index < json_array_size(board); index++)
        json_object_set_new(json_array_get(board, index), "rank",
                            json_integer(query->offset + (int64_t)index + 1));
    return board ? json_pack("{so}", "leaderboard", board) : NULL;
}
