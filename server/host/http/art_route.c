#include "host/http/art_route.h"

#include "host/http/site.h"
#include "hub/hub.h"

#include <stdio.h>
#include <string.h>

static void release_version(void *version) {
    tbx_game_version_release(version);
}

// An address with the digest in it never changes its meaning. Any other must be checked each time.
static void allow_caching(tbx_http_request *request, const char *digest, const char *tag) {
    bool is_versioned = false;
    TBX_EACH (char *, pair, &request->query)
        is_versioned |= strncmp(*pair, "v=", 2) == 0 && strcmp(*pair + 2, digest) == 0;
    tbx_reply_header(request, "cache-control",
                     is_versioned ? "public, max-age=31536000, immutable" : "no-cache");
    tbx_reply_header(request, "etag", tag);
}

void tbx_serve_art(tbx_http_request *request) {
    if (!tbx_require_plain_get(request)) return;
    tbx_game_version *version = tbx_hub_game_version(request->context);
    const tbx_art *art = &version->game.art;
    const tbx_art_file *file = tbx_art_find(art, request->path + strlen(TBX_ART_PATH));
    tbx_reply_header(request, "access-control-allow-origin", "*"); // a game's own page may be hosted anywhere
    if (!file) {
        tbx_reply_text(request, MHD_HTTP_NOT_FOUND,
                       art->digest[0] ? "There is nothing at this path.\n"
                                      : "The game does not set art = true.\n");
        tbx_game_version_release(version);
        return;
    }
    char tag[sizeof art->digest + 2];
    snprintf(tag, sizeof tag, "\"%s\"", art->digest);
    const char *known = tbx_request_header(request, "if-none-match");
    allow_caching(request, art->digest, tag);
    tbx_reply_header(request, "content-security-policy", "sandbox"); // an SVG image can hold a script
    tbx_reply_with(request, known && strstr(known, tag) ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, file->type,
                   MHD_create_response_from_buffer_with_free_callback_cls(
                       file->bytes.count, file->bytes.items, release_version, version));
}
