#include "suite.h"

#include <sys/mman.h>
#include <unistd.h>

enum { ITEMS = 12, GROUP_ITEMS = 4, CAPACITY = 1024 };

/* What has reached the standard output's file when the finish returns. The host prints first.
 * A queue's first event comes between, since that may change the native queue. */
static char *output_of(uint64_t large)
{
    ferry_queue *fresh = NULL;
    ferry_event *event = NULL;
    assert_ok(ferry_queue_create(device, &fresh));
    ferry_kernel *kernel = suite_kernel("print.c", "print");
    char *text = test_memory(CAPACITY);
    fflush(stdout);
    int file = memfd_create("stdout", 0), saved = dup(STDOUT_FILENO);
    if (file < 0 || saved < 0 || dup2(file, STDOUT_FILENO) < 0)
        fail_with("the standard output cannot be redirected");
    printf("host: ");
    const ferry_arg args[] = {VALUE(int32_t, -5), VALUE(uint64_t, large), VALUE(float, 1.5F)};
    ferry_launch_desc desc = {
        .dims = 1, .items = {ITEMS}, .group = {GROUP_ITEMS}, .args = args, .arg_count = 3};
    ferry_status status = ferry_launch(fresh, kernel, &desc);
    if (status == FERRY_OK)
        status = ferry_event_record(fresh, &event);
    if (status == FERRY_OK)
        status = ferry_queue_finish(fresh);
    ssize_t bytes = pread(file, text, CAPACITY - 1, 0);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);
    ferry_event_destroy(event);
    ferry_queue_destroy(fresh);
    assert_ok(status);
    assert_true(bytes > 0);
    return text;
}

TEST(formats_agree_with_the_host)
{
    assert_string_equal(output_of(0x123456789abU),
                        "host: -5 4294967291 0xff    42|7   | 1250999896491 -1250999896491 "
                        "123456789ab\n1.50 1.500000e+00 x %llu 100%llu    123456789ab -1\n"
                        "1250999896491 8 44 fffb -5 1.5A1\n");
}

TEST(every_item_prints_by_the_finish)
{
    const char *text = output_of(0);
    size_t bytes = strlen("host: ");
    for (unsigned item = 0; item < ITEMS; item++) {
        const char *line = text_of("item %u\n", item);
        assert_mentions(text, line);
        bytes += strlen(line);
    }
    assert_int_equal(strlen(text), bytes);
}
