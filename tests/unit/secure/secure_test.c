// The handshake and sealed messages, with each cipher.
#include "base/memory.h"
#include "base/random.h"
#include "secure/handshake.h"
#include "support/test.h"

#include <sodium.h>
#include <string.h>

typedef uint8_t seed[TBX_KEY_SIZE];
typedef struct {
    uint8_t bytes[TBX_MAX_HELLO];
    size_t size;
} packet;

static const seed IDENTITY = {1}, CLIENT = {2}, SERVER = {3}, OTHER = {4};
static tbx_cipher wanted;
static tbx_handshake handshake;
static tbx_seals client, server;

static tbx_span span_of(const packet *held) {
    return (tbx_span){held->bytes, held->size};
}

static packet hello(void) {
    tbx_span bytes = tbx_handshake_begin(&handshake, CLIENT, wanted);
    packet made = {.size = bytes.size};
    memcpy(made.bytes, bytes.data, bytes.size);
    return made;
}

// Empty if the server refuses.
static packet answer(packet asked, tbx_key_pair identity, const seed fresh) {
    packet made;
    tbx_writer writer = TBX_WRITER(made.bytes);
    made.size = tbx_handshake_answer(&identity, fresh, span_of(&asked), &writer, &server) ? writer.size : 0;
    assert_false(writer.overflowed);
    return made;
}

static bool finish(packet answered) {
    tbx_control message;
    return tbx_read_control(span_of(&answered), &message) &&
           tbx_handshake_finish(&handshake, &message, &client);
}

static int shake_hands(void **state __attribute__((unused))) {
    return !finish(answer(hello(), tbx_key_pair_from(IDENTITY), SERVER));
}

static packet sealed(tbx_seals *from, tbx_channel channel) {
    packet made;
    made.size = tbx_seal(from, channel, tbx_span_of("a message"), made.bytes).size;
    return made;
}

static tbx_unsealing deliver(tbx_seals *to, packet given) {
    uint8_t out[TBX_MAX_HELLO];
    tbx_unsealed message;
    return tbx_unseal(to, span_of(&given), out, sizeof out, &message);
}

TEST(messages_of_every_size_cross_both_ways_on_both_channels_as_one_msgpack_bin) {
    static uint8_t plain[TBX_MAX_CONTROL], wire[TBX_MAX_CONTROL + TBX_SEAL_OVERHEAD], out[TBX_MAX_CONTROL];
    assert_int_equal(client.cipher, crypto_aead_aes256gcm_is_available() ? wanted : TBX_CHACHA20_POLY1305);
    randombytes_buf_deterministic(plain, sizeof plain, OTHER);
    for (size_t size = 0; size <= TBX_MAX_CONTROL; size = size < 512 ? size + 1 : size * 2) {
        for (int way = 0; way < 4; way++) {
            tbx_span bytes = tbx_seal(way & 2 ? &server : &client, way & 1, (tbx_span){plain, size}, wire);
            tbx_reader reader = tbx_reader_of(bytes);
            assert_true(tbx_read_binary(&reader).size == size + 18 && tbx_reader_done(&reader));
            tbx_seals *to = way & 2 ? &client : &server;
            tbx_unsealed message;
            if (size > 0) assert_int_equal(tbx_unseal(to, bytes, out, size - 1, &message), TBX_SEAL_REJECTED);
            assert_int_equal(tbx_unseal(to, bytes, out, size, &message), TBX_UNSEALED);
            assert_true(message.channel == (tbx_channel)(way & 1) && message.bytes.size == size);
            assert_memory_equal(message.bytes.data, plain, size);
        }
    }
}

TEST(an_altered_cut_or_reflected_message_changes_nothing) {
    packet genuine = sealed(&client, TBX_CHANNEL_STREAM);
    tbx_seals before = server;
    for (size_t bit = 0; bit < genuine.size * 8; bit++) {
        packet altered = genuine, cut = genuine;
        altered.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        cut.size = bit / 8;
        cut.bytes[1] = (uint8_t)(cut.size - 2);
        assert_int_equal(deliver(&server, altered), TBX_SEAL_REJECTED);
        assert_int_equal(deliver(&server, cut), TBX_SEAL_REJECTED);
    }
    assert_memory_equal(&before, &server, sizeof server);
    assert_int_equal(deliver(&client, genuine), TBX_SEAL_REJECTED);
    assert_int_equal(deliver(&server, genuine), TBX_UNSEALED);
}

TEST(the_stream_takes_each_of_the_last_64_once_in_any_order_while_its_numbers_wrap) {
    enum { COUNT = 70000, KEPT = 128 };
    static packet recent[KEPT];
    static bool opened[COUNT];
    memset(opened, 0, sizeof opened);
    tbx_random random = {7};
    for (int64_t sent = 0, newest = -1; sent < COUNT; sent++) {
        recent[sent % KEPT] = sealed(&client, TBX_CHANNEL_STREAM);
        int64_t number = sent - tbx_random_between(&random, 0, sent % 3 ? 100 : 2);
        if (number < 0 || (sent > 20000 && sent < 50000)) continue; // a long outage
        bool fresh = !opened[number] && number > newest - 64;
        assert_int_equal(deliver(&server, recent[number % KEPT]), fresh ? TBX_UNSEALED : TBX_SEAL_REJECTED);
        opened[number] |= fresh;
        if (number > newest) newest = number;
    }
}

TEST(a_suppressed_control_message_is_noticed_at_the_next) {
    packet first = sealed(&server, TBX_CHANNEL_CONTROL);
    assert_int_equal(deliver(&client, first), TBX_UNSEALED);
    assert_int_equal(deliver(&client, first), TBX_SEAL_REJECTED);
    sealed(&server, TBX_CHANNEL_CONTROL);
    assert_int_equal(deliver(&client, sealed(&server, TBX_CHANNEL_CONTROL)), TBX_SEAL_SKIPPED);
}

TEST(a_replayed_hello_gives_other_keys) {
    packet join = sealed(&client, TBX_CHANNEL_CONTROL);
    assert_int_equal(client.farewell, server.farewell);
    assert_true(answer(hello(), tbx_key_pair_from(IDENTITY), OTHER).size > 0);
    assert_int_equal(deliver(&server, join), TBX_SEAL_REJECTED);
    assert_int_not_equal(client.farewell, server.farewell);
}

TEST(a_server_cannot_claim_a_key_whose_secret_it_lacks) {
    tbx_key_pair impostor = tbx_key_pair_from(OTHER);
    memcpy(impostor.public_key, tbx_key_pair_from(IDENTITY).public_key, TBX_KEY_SIZE);
    assert_false(finish(answer(hello(), impostor, SERVER)));
}

TEST(a_change_to_either_hello_fails_the_handshake_or_leaves_the_keys_as_they_were) {
    tbx_key_pair identity = tbx_key_pair_from(IDENTITY);
    packet asked = hello(), answered = answer(asked, identity, SERVER);
    tbx_handshake begun = handshake;
    tbx_seals agreed = client;
    for (size_t index = 0; index < asked.size; index++) {
        packet altered = asked;
        altered.bytes[index] ^= 1;
        handshake = begun;
        assert_false(finish(answer(altered, identity, SERVER)));
    }
    for (size_t index = 0; index < answered.size; index++) {
        packet altered = answered;
        altered.bytes[index] ^= 1;
        handshake = begun;
        if (finish(altered)) assert_memory_equal(&client, &agreed, sizeof client);
    }
}

TEST(a_key_that_is_short_or_of_low_order_is_refused) {
    static const uint8_t zeros[TBX_KEY_SIZE];
    for (size_t size = TBX_KEY_SIZE - 1; size <= TBX_KEY_SIZE; size++) {
        packet asked;
        tbx_writer writer = TBX_WRITER(asked.bytes);
        tbx_write_control(&writer, &(tbx_control){TBX_MSG_HELLO, .key = {zeros, size}});
        asked.size = writer.size;
        assert_int_equal(answer(asked, tbx_key_pair_from(IDENTITY), SERVER).size, 0);
    }
}

TEST(a_key_reads_back_from_its_text_and_from_no_less) {
    char text[TBX_KEY_TEXT_SIZE + 2];
    uint8_t key[TBX_KEY_SIZE];
    memcpy(tbx_key_to_text(OTHER, text) + TBX_KEY_TEXT_SIZE - 1, "\r\n", 3);
    assert_true(tbx_key_from_text(text, key));
    assert_memory_equal(key, OTHER, sizeof key);
    assert_false(tbx_key_from_text(text + 2, key) || tbx_key_from_text("", key));
    memcpy(text + TBX_KEY_TEXT_SIZE - 1, "00", 3);
    assert_false(tbx_key_from_text(text, key));
}

#define SHAKEN(test) cmocka_unit_test_setup(test, shake_hands)

int main(void) {
    const struct CMUnitTest tests[] = {
        SHAKEN(messages_of_every_size_cross_both_ways_on_both_channels_as_one_msgpack_bin),
        SHAKEN(an_altered_cut_or_reflected_message_changes_nothing),
        SHAKEN(the_stream_takes_each_of_the_last_64_once_in_any_order_while_its_numbers_wrap),
        SHAKEN(a_suppressed_control_message_is_noticed_at_the_next),
        SHAKEN(a_replayed_hello_gives_other_keys),
        SHAKEN(a_server_cannot_claim_a_key_whose_secret_it_lacks),
        SHAKEN(a_change_to_either_hello_fails_the_handshake_or_leaves_the_keys_as_they_were),
        SHAKEN(a_key_that_is_short_or_of_low_order_is_refused),
        SHAKEN(a_key_reads_back_from_its_text_and_from_no_less),
    };
    int failures = 0;
    for (wanted = 0; wanted < TBX_CIPHER_COUNT; wanted++)
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    return failures;
}
