// All of a match's state between two ticks, but for its unread events and what it can work out again.
#ifndef TBX_CHECKPOINT_MATCH_IMAGE_H
#define TBX_CHECKPOINT_MATCH_IMAGE_H

#include "archive/archive.h"
#include "rules/rules.h"

// Appends to `image`. It changes nothing that the match goes on to do.
bool tbx_match_write_image(tbx_match *match, tbx_bytes *image, tbx_error *error);

// The game must be the same. The options' seed and first tick are not used. Returns NULL after a failure.
tbx_match *tbx_match_from_image(const tbx_game *game, const tbx_match_options *options, tbx_span image,
                                tbx_error *error);

#endif
