// The world's part of a match's image.
#ifndef TBX_CHECKPOINT_WORLD_IMAGE_H
#define TBX_CHECKPOINT_WORLD_IMAGE_H

#include "archive/archive.h"
#include "match/match.h"

void tbx_archive_vec(tbx_archive *archive, tbx_vec *vec);
void tbx_archive_audience(tbx_archive *archive, tbx_audience **audience);
void tbx_archive_fields(tbx_archive *archive, const tbx_game *game, uint16_t kind, tbx_fields *fields);

// The match's level and players come first, since entities point to them.
void tbx_archive_world(tbx_archive *archive, tbx_match *match);

#endif
