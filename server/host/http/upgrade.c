#include "host/http/upgrade.h"

#include "host/http/connections.h"

#include <fcntl.h>
#include <gnutls/crypto.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { KEY_SIZE = 24, SHA1_SIZE = 20 };

// The library closes its own descriptor, which leaves the copy open.
static void hand_over(void *context, struct MHD_Connection *connection, void *slot, const char *early,
                      size_t early_size, MHD_socket descriptor, struct MHD_UpgradeResponseHandle *handle) {
    tbx_http_connection_forget(connection);
    const tbx_upgrades *upgrades = context;
    const tbx_request_origin *origin = &((const tbx_http_request *)slot)->origin;
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0)
        tbx_websockets_add(upgrades->websockets, copy, (tbx_span){(const uint8_t *)early, early_size},
                           origin->source, origin->is_private);
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}

static void accept_key(tbx_http_request *request, const char *key) {
    char text[KEY_SIZE + 40], answer[sodium_base64_ENCODED_LEN(SHA1_SIZE, sodium_base64_VARIANT_ORIGINAL)];
    uint8_t digest[SHA1_SIZE];
    snprintf(text, sizeof text, "%.24s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key); // RFC 6455
    gnutls_hash_fast(GNUTLS_DIG_SHA1, text, strlen(text), digest);
    sodium_bin2base64(answer, sizeof answer, digest, sizeof digest, sodium_base64_VARIANT_ORIGINAL);
    const char *protocols = tbx_request_header(request, "sec-websocket-protocol");
    if (protocols && strstr(protocols, "tickbox"))
        tbx_reply_header(request, "Sec-WebSocket-Protocol", "tickbox");
    tbx_reply_header(request, "Upgrade", "websocket");
    tbx_reply_header(request, "Sec-WebSocket-Accept", answer);
    tbx_reply_with(request, MHD_HTTP_SWITCHING_PROTOCOLS, NULL,
                   MHD_create_response_for_upgrade(hand_over, request->context));
}

void tbx_serve_upgrade(tbx_http_request *request) {
    tbx_upgrades *upgrades = request->context;
    const char *protocol = tbx_request_header(request, "upgrade");
    const char *key = tbx_request_header(request, "sec-websocket-key");
    if (strcmp(request->method, "GET") != 0 || !protocol || strcasecmp(protocol, "websocket") != 0) {
        tbx_reply_text(request, MHD_HTTP_NOT_FOUND, "This path is for WebSockets.\n");
    } else if (!key || strlen(key) != KEY_SIZE) {
        tbx_reply_text(request, MHD_HTTP_BAD_REQUEST, "Expected a Sec-WebSocket-Key.\n");
    } else if (!tbx_request_page_is_allowed(request->connection, upgrades->origins)) {
        tbx_metric_add(&tbx_hub_main_metrics(upgrades->hub)->refusals[TBX_REFUSED_ORIGIN], 1);
        tbx_log_write(upgrades->log, TBX_LOG_REFUSAL,
                      "refused a browser: its page's origin is not in --origins");
        tbx_reply_text(request, MHD_HTTP_FORBIDDEN, "This page's origin is not in the server's --origins.\n");
    } else {
        if (request->origin.is_misconfigured && !upgrades->has_warned_of_proxy)
            tbx_log_write(upgrades->log, TBX_LOG_WARNING,
                          "a WebSocket came through a proxy that --trusted-proxy does not name: its clients "
                          "count as that one address, and as unencrypted");
        upgrades->has_warned_of_proxy |= request->origin.is_misconfigured;
        accept_key(request, key);
    }
}
