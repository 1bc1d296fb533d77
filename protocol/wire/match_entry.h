// The entries of handle 0, which belong to no entity: the match's shared values, what is for one player's
// client alone, and the rows of the roster.
#ifndef TBX_WIRE_MATCH_ENTRY_H
#define TBX_WIRE_MATCH_ENTRY_H

#include "wire/protocol.h"
#include "wire/record.h"

// Besides TBX_GROUP_VALUES. Older clients read handle 0 as an entity, so these follow the groups that they
// know.
enum { TBX_MATCH_GROUP_PRIVATE = 12, TBX_MATCH_GROUP_VIEW, TBX_MATCH_GROUP_ROSTER };

enum {
    TBX_PERSONAL_MASK = TBX_BIT(TBX_MATCH_GROUP_PRIVATE) | TBX_BIT(TBX_MATCH_GROUP_VIEW),
    TBX_ROSTER_MASK = TBX_BIT(TBX_MATCH_GROUP_ROSTER),
};

enum { TBX_ROSTER_BOT = 1, TBX_ROSTER_READY = 2, TBX_ROSTER_AWAY = 4, TBX_ROSTER_WON = 8 };

// A winner who has left keeps its row for a while, so there can be more rows than players.
enum { TBX_MAX_ROSTER_ROWS = 2 * TBX_MAX_PLAYERS };

typedef struct {
    int64_t place;
    int64_t id; // 0 where the place is empty
    int64_t team, score, flags;
    char name[TBX_MAX_NAME + 1];
} tbx_roster_row;

typedef struct {
    tbx_span values, private_values; // packed
    tbx_vec view;                    // zeros for the whole world
    tbx_roster_row row;
} tbx_match_record;

void tbx_write_personal_entry(tbx_writer *writer, tbx_span private_values, tbx_vec view);
void tbx_write_roster_entry(tbx_writer *writer, const tbx_roster_row *row);

// Reads the groups of an entry, after its handle and mask.
tbx_match_record tbx_read_match_groups(tbx_reader *reader, uint32_t mask);

#endif
