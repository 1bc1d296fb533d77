// The bounded queue between threads.
#include "support/test.h"
#include "threads/queue.h"

#include <string.h>

enum { WRITERS = 3, ITEMS = 2000 };
#define MINUTE_NS UINT64_C(60000000000)

static tbx_queue queue;

static bool push(int64_t number, const char *text, size_t cost) {
    return tbx_queue_push(&queue, &(tbx_queue_item){&number, text, strlen(text), cost});
}

static void print_item(void *text, const tbx_queue_item *item) {
    sprintf(strchr(text, 0), "%d:%.*s ", (int)*(const int64_t *)item->header, (int)item->payload_size,
            (const char *)item->payload);
}

static size_t expect_items(const char *expected) {
    char text[256] = "";
    size_t cost = tbx_queue_read(&queue, print_item, text);
    assert_string_equal(text, expected);
    return cost;
}

static int open_queue(void **state) {
    (void)state;
    tbx_queue_init(&queue, sizeof(int64_t), 10);
    return 0;
}

static int free_queue(void **state) {
    (void)state;
    tbx_queue_free(&queue);
    return 0;
}

TEST(items_are_read_once_and_in_order) {
    assert_true(push(1, "odd", 1) && push(2, "", 2) && push(3, "a longer payload than most", 3));
    assert_int_equal(expect_items("1:odd 2: 3:a longer payload than most "), 6);
    assert_int_equal(expect_items(""), 0);
}

TEST(an_item_counts_against_the_bound_until_it_is_released) {
    assert_true(push(1, "", 6));
    assert_false(push(2, "", 5));
    assert_true(push(3, "", 4));
    assert_true(push(4, "free", 0));
    expect_items("1: 3: 4:free ");
    assert_false(push(5, "", 1));
    tbx_queue_release(&queue, 6);
    assert_false(push(6, "", 7));
    assert_true(push(7, "", 6));
    expect_items("7: ");
}

static void push_again(void *context, const tbx_queue_item *item) {
    (void)context;
    push(*(const int64_t *)item->header + 1, "again", 0);
}

TEST(an_item_pushed_during_a_read_waits_for_the_next) {
    push(1, "", 0);
    tbx_queue_read(&queue, push_again, NULL);
    expect_items("2:again ");
}

static void count_bytes(void *total, const tbx_queue_item *item) {
    *(size_t *)total += item->payload_size;
}

TEST(the_queue_works_on_after_a_large_backlog) {
    static const char megabyte[1 << 20];
    for (int64_t number = 0; number < 8; number++)
        tbx_queue_push(&queue, &(tbx_queue_item){&number, megabyte, sizeof megabyte});
    size_t total = 0;
    tbx_queue_read(&queue, count_bytes, &total);
    assert_int_equal(total, 8 << 20);
    for (int buffer = 0; buffer < 2; buffer++) {
        push(1, "small", 0);
        expect_items("1:small ");
    }
}

static void close_queue(void *context) {
    (void)context;
    push(1, "last", 0);
    tbx_queue_close(&queue);
}

TEST(closing_ends_a_sleep_and_loses_no_item) {
    assert_true(tbx_queue_sleep(&queue, 1));
    uint64_t began_ns = uv_hrtime();
    uv_thread_t closer;
    uv_thread_create(&closer, close_queue, NULL);
    while (tbx_queue_sleep(&queue, MINUTE_NS)) continue;
    uv_thread_join(&closer);
    expect_items("1:last ");
    assert_false(tbx_queue_wait(&queue, MINUTE_NS));
    assert_true(uv_hrtime() - began_ns < MINUTE_NS);
}

static void push_many(void *writer) {
    for (int64_t item = 0; item < ITEMS; item++) push(item * WRITERS + *(int64_t *)writer, "", 0);
}

static void check_order(void *context, const tbx_queue_item *item) {
    int64_t *counts = context, number = *(const int64_t *)item->header;
    assert_int_equal(number / WRITERS, counts[number % WRITERS]++);
}

TEST(a_waiting_reader_gets_each_threads_items_in_order) {
    int64_t writers[WRITERS] = {0, 1, 2}, counts[WRITERS] = {0};
    uv_thread_t threads[WRITERS];
    uint64_t began_ns = uv_hrtime();
    for (int index = 0; index < WRITERS; index++)
        uv_thread_create(&threads[index], push_many, &writers[index]);
    while (counts[0] < ITEMS || counts[1] < ITEMS || counts[2] < ITEMS) {
        assert_true(tbx_queue_wait(&queue, MINUTE_NS));
        assert_true(uv_hrtime() - began_ns < MINUTE_NS);
        tbx_queue_read(&queue, check_order, counts);
    }
    for (int index = 0; index < WRITERS; index++) uv_thread_join(&threads[index]);
}

#define WITH_QUEUE(test) cmocka_unit_test_setup_teardown(test, open_queue, free_queue)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_QUEUE(items_are_read_once_and_in_order),
        WITH_QUEUE(an_item_counts_against_the_bound_until_it_is_released),
        WITH_QUEUE(an_item_pushed_during_a_read_waits_for_the_next),
        WITH_QUEUE(the_queue_works_on_after_a_large_backlog),
        WITH_QUEUE(closing_ends_a_sleep_and_loses_no_item),
        WITH_QUEUE(a_waiting_reader_gets_each_threads_items_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
