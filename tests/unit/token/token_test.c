// Join tokens, and the secrets that sign them.
#include "secure/token/token.h"
#include "support/scratch.h"
#include "support/test.h"
#include "wire/control.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define SECRET "0123456789abcdef0123456789abcdef"
#define OTHER "another secret, of more than the 64 bytes that one block of SHA-256 has"
#define HS256 "{\"alg\":\"HS256\"}"

enum { NOW = 1000, BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING };

static tbx_claims claims;
static const char *reason;

static tbx_token_status read_token(const char *token) {
    char *both[] = {SECRET, OTHER};
    return tbx_token_read(tbx_span_of(token), &(tbx_token_check){&(tbx_texts){both, 2, 2}, NOW}, &claims,
                          &reason);
}

static void append(char *token, const void *bytes, size_t size) {
    if (token[0]) memcpy(token + strlen(token), ".", 2);
    sodium_bin2base64(token + strlen(token), 1024, bytes, size, BASE64);
}

static char *signed_token(const char *header, const char *payload) {
    static char token[4096];
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    token[0] = 0;
    append(token, header, strlen(header));
    append(token, payload, strlen(payload));
    crypto_auth_hmacsha256(signature, (const uint8_t *)token, strlen(token), (const uint8_t *)SECRET);
    append(token, signature, sizeof signature);
    return token;
}

TEST(a_minted_token_reads_back_under_any_of_the_secrets_and_no_two_are_alike) {
    tbx_claims given = {"user-7", "Zoë \"Z\"", "ABCDEF", "red", true, NOW + 1};
    char *first = tbx_token_mint(&given, OTHER), *second = tbx_token_mint(&given, OTHER);
    assert_int_equal(read_token(first), TBX_TOKEN_VALID);
    assert_string_equal(claims.player, given.player);
    assert_string_equal(claims.name, given.name);
    assert_string_equal(claims.match, given.match);
    assert_string_equal(claims.team, given.team);
    assert_true(claims.spectate && claims.expires_at == given.expires_at);
    uint64_t fingerprint = claims.fingerprint;
    assert_int_equal(read_token(second), TBX_TOKEN_VALID);
    assert_int_not_equal(claims.fingerprint, fingerprint);
    free(first);
    free(second);
}

TEST(claims_come_in_the_forms_that_backends_write) {
    assert_int_equal(read_token(signed_token(HS256, "{\"sub\":76561198000000001,\"exp\":1000.5,\"nbf\":1002,"
                                                    "\"team\":null,\"aud\":[\"x\"],\"iat\":1}")),
                     TBX_TOKEN_VALID);
    assert_string_equal(claims.player, "76561198000000001");
    assert_true(claims.expires_at == 1001 && !claims.team[0] && !claims.spectate);
    assert_int_equal(read_token(signed_token(HS256, "{\"sub\":\"a\",\"exp\":1e300}")), TBX_TOKEN_VALID);
}

TEST(a_token_expires_at_its_time) {
    assert_int_equal(read_token(signed_token(HS256, "{\"sub\":\"a\",\"exp\":1000}")), TBX_TOKEN_EXPIRED);
    assert_contains(reason, "expired");
    assert_int_equal(read_token(signed_token(HS256, "{\"sub\":\"a\",\"exp\":-1e300}")), TBX_TOKEN_EXPIRED);
}

TEST(each_fault_of_a_signed_token_is_named) {
    const char *sound = "{\"sub\":\"a\",\"exp\":2000}";
    const char *cases[][3] = {
        {"{\"alg\":\"none\"}", sound, "HS256"},
        {"{\"alg\":\"HS512\"}", sound, "HS256"},
        {"{}", sound, "HS256"},
        {"{\"alg\":\"none\",\"alg\":\"HS256\"}", sound, "malformed"},
        {"{\"alg\":\"HS256\",\"crit\":[\"b64\"]}", sound, "crit"},
        {HS256, "[1]", "malformed"},
        {HS256, "{\"exp\":2000}", "\"sub\" is missing"},
        {HS256, "{\"sub\":\"\",\"exp\":2000}", "\"sub\" is missing"},
        {HS256, "{\"sub\":\"a\"}", "\"exp\" is missing"},
        {HS256, "{\"sub\":\"a\",\"exp\":\"2000\"}", "numbers"},
        {HS256, "{\"sub\":\"a\",\"exp\":2000,\"nbf\":1100}", "not valid yet"},
        {HS256, "{\"sub\":\"a\\nb\",\"exp\":2000}", "\"sub\" must"},
        {HS256, "{\"sub\":\"a\",\"exp\":2000,\"name\":\"\\u009b\"}", "\"name\" must"},
        {HS256, "{\"sub\":\"a\",\"exp\":2000,\"match\":7}", "\"match\" must"},
        {HS256, "{\"sub\":\"a\",\"exp\":2000,\"spectate\":1}", "\"spectate\" must"},
    };
    for (size_t index = 0; index < TBX_COUNT(cases); index++) {
        assert_int_equal(read_token(signed_token(cases[index][0], cases[index][1])), TBX_TOKEN_INVALID);
        assert_contains(reason, cases[index][2]);
    }
}

TEST(a_token_has_one_spelling) {
    char *token = signed_token(HS256, "{\"sub\":\"a\",\"exp\":2000}");
    size_t size = strlen(token);
    for (size_t index = 0; index <= size; index++) {
        char kept = token[index];
        if (index == size) token[index + 1] = 0;
        for (int byte = 0; byte < 256; byte++) {
            token[index] = (char)byte;
            assert_int_equal(read_token(token), token[index] == kept ? TBX_TOKEN_VALID : TBX_TOKEN_INVALID);
        }
        token[index] = kept;
    }
}

TEST(the_signature_is_judged_before_the_claims) {
    char *token = tbx_token_mint(&(tbx_claims){.expires_at = 1}, "not one of the secrets");
    assert_int_equal(read_token(token), TBX_TOKEN_INVALID);
    assert_contains(reason, "signature");
    free(token);
}

TEST(a_long_token_is_refused_by_its_size) {
    char payload[700];
    snprintf(payload, sizeof payload, "{\"sub\":\"a\",\"exp\":2000,\"more\":\"%0600d\"}", 0);
    assert_int_equal(read_token(signed_token(HS256, payload)), TBX_TOKEN_INVALID);
    assert_contains(reason, "limit");
}

TEST(secrets_come_a_line_each_however_the_file_was_saved) {
    tbx_texts secrets;
    tbx_error error;
    setenv("TICKBOX_SECRET", "the file wins", 1);
    assert_true(
        tbx_secrets_load(scratch_write("secret", "\xef\xbb\xbf" SECRET " \r\n\r\n" OTHER), &secrets, &error));
    assert_int_equal(secrets.count, 2);
    assert_string_equal(secrets.items[0], SECRET);
    assert_string_equal(secrets.items[1], OTHER);
    tbx_texts_free(&secrets);

    setenv("TICKBOX_SECRET", SECRET "\n", 1);
    assert_true(tbx_secrets_load(NULL, &secrets, &error));
    assert_string_equal(secrets.items[0], SECRET);
    tbx_texts_free(&secrets);
    unsetenv("TICKBOX_SECRET");
    assert_true(tbx_secrets_load(NULL, &secrets, &error) && secrets.count == 0);
}

TEST(a_missing_empty_or_short_secret_is_an_error_that_does_not_quote_it) {
    tbx_texts secrets;
    tbx_error error;
    assert_false(tbx_secrets_load(scratch_write("short", SECRET "\nhunter2\n"), &secrets, &error));
    assert_contains(error.text, "line 2 is too short");
    assert_true(secrets.count == 0 && !strstr(error.text, "hunter2") && !strstr(error.text, SECRET));
    assert_false(tbx_secrets_load(scratch_write("empty", "\r\n"), &secrets, &error));
    assert_contains(error.text, "empty");
    assert_false(tbx_secrets_load(scratch_folder(), &secrets, &error));
    assert_contains(error.text, "regular file");
    assert_false(tbx_secrets_load("no-such-file", &secrets, &error));
    assert_contains(error.text, "no-such-file");
    setenv("TICKBOX_SECRET", "", 1);
    assert_false(tbx_secrets_load(NULL, &secrets, &error));
    assert_contains(error.text, "TICKBOX_SECRET");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_minted_token_reads_back_under_any_of_the_secrets_and_no_two_are_alike),
        cmocka_unit_test(claims_come_in_the_forms_that_backends_write),
        cmocka_unit_test(a_token_expires_at_its_time),
        cmocka_unit_test(each_fault_of_a_signed_token_is_named),
        cmocka_unit_test(a_token_has_one_spelling),
        cmocka_unit_test(the_signature_is_judged_before_the_claims),
        cmocka_unit_test(a_long_token_is_refused_by_its_size),
        cmocka_unit_test(secrets_come_a_line_each_however_the_file_was_saved),
        cmocka_unit_test(a_missing_empty_or_short_secret_is_an_error_that_does_not_quote_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
