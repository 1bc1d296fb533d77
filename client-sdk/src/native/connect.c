// Creates a native client: the core, over encryption, over ENet.
#include "core/client.h"
#include "native/sealed.h"
#include "native/udp.h"
#include "secure/keys.h"

#include <sodium.h>
#include <string.h>

static void fill_random(void *context, void *bytes, size_t size) {
    (void)context;
    if (sodium_init() < 0) abort();
    randombytes_buf(bytes, size);
}

// An empty key is an error: it is more likely a missing setting than a wish to trust any server.
static const char *fault_in(const tbx_client_options *options, uint8_t pin[TBX_KEY_SIZE]) {
    if (options->plaintext && options->token && options->token[0])
        return "a token is never sent in plaintext, where anyone on the path could take it";
    if (options->plaintext && options->server_key) return "a server's key cannot be checked in plaintext";
    if (options->server_key && !tbx_key_from_text(options->server_key, pin))
        return "a server's key is the 64 hexadecimal digits that it prints";
    return NULL;
}

tbx_client *tbx_client_connect_sized(const tbx_client_options *given, size_t size) {
    tbx_client_options options = {0};
    if (given) memcpy(&options, given, size < sizeof options ? size : sizeof options);
    if (!options.address) options.address = "127.0.0.1:7777";
    uint8_t pin[TBX_KEY_SIZE] = {0};
    const char *fault = fault_in(&options, pin);
    tbx_transport *transport = tbx_udp_to(options.address);
    if (!options.plaintext)
        transport =
            tbx_sealed_over(transport, &(tbx_sealed_options){options.server_key ? pin : NULL, fill_random});
    tbx_client *client = tbx_client_over(transport, &options);
    // Nothing is sent before the first update.
    if (fault) tbx_connection_close(client, "bad_request", "%s", fault);
    return client;
}
