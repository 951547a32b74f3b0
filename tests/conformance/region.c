#include "suite.h"

/* A multiple of every device's pointer_align, so that a region without skew can be an argument. */
enum { GUARD_BYTES = 512, MAX_HELD = 256 };

static struct {
    void *device, *host;
} held[MAX_HELD];
static size_t held_count;

void release_regions(void)
{
    while (held_count > 0) {
        held_count--;
        free(held[held_count].host);
        assert_ok(ferry_free(held[held_count].device));
    }
}

void begin_case(const char *format, ...)
{
    release_regions();
    va_list args;
    va_start(args, format);
    describe_case_v(format, args);
    va_end(args);
}

static uint8_t *hold_host_bytes(size_t bytes)
{
    assert_between(held_count, 0, MAX_HELD - 1);
    uint8_t *host = malloc(bytes);
    if (!host)
        fail_with("no host memory for %zu bytes", bytes);
    held[held_count].device = NULL;
    held[held_count++].host = host;
    return host;
}

static size_t with_guards(region whole)
{
    return whole.before + whole.bytes + whole.after;
}

static region allocate(ferry_mem_kind kind, size_t bytes, size_t skew, size_t after)
{
    region made = {.bytes = bytes, .before = GUARD_BYTES + skew, .after = after};
    uint8_t *mirror = hold_host_bytes(with_guards(made));
    random_fill(mirror, with_guards(made));
    assert_ok(ferry_alloc(device, kind, with_guards(made), &held[held_count - 1].device));
    made.device = (uint8_t *)held[held_count - 1].device + made.before;
    made.host = mirror + made.before;
    return made;
}

void region_upload(region from_mirror)
{
    assert_ok(ferry_copy(queue, from_mirror.device - from_mirror.before,
                         from_mirror.host - from_mirror.before, with_guards(from_mirror)));
}

region region_of_kind(ferry_mem_kind kind, size_t bytes, size_t skew)
{
    region made = allocate(kind, bytes, skew, GUARD_BYTES);
    region_upload(made);
    return made;
}

region region_create(size_t bytes, size_t skew)
{
    return region_of_kind(FERRY_MEM_DEVICE, bytes, skew);
}

region region_input(size_t bytes, size_t skew)
{
    if (level != LEVEL_SMALL || bytes == 0)
        return allocate(FERRY_MEM_DEVICE, bytes, skew, GUARD_BYTES);
    /* The pool does not round a power of two up, so the driver's memory ends there too. */
    size_t total = GUARD_BYTES;
    while (total < GUARD_BYTES + skew + bytes)
        total *= 2;
    size_t room = total - GUARD_BYTES - skew - bytes;
    size_t after = room % (skew || info->pointer_align < 16 ? 16 : info->pointer_align);
    return allocate(FERRY_MEM_DEVICE, bytes, skew + room - after, after);
}

region region_holding(const void *data, size_t bytes)
{
    region made = allocate(FERRY_MEM_DEVICE, bytes, 0, GUARD_BYTES);
    memcpy(made.host, data, bytes);
    region_upload(made);
    return made;
}

void *region_read(region of_device)
{
    uint8_t *seen = hold_host_bytes(with_guards(of_device));
    assert_ok(ferry_copy(queue, seen, of_device.device - of_device.before, with_guards(of_device)));
    return seen + of_device.before;
}

void region_verify_at(const char *file, int line, region checked)
{
    const uint8_t *seen = (uint8_t *)region_read(checked) - checked.before;
    const uint8_t *wanted = checked.host - checked.before;
    if (memcmp(seen, wanted, with_guards(checked)) == 0)
        return;
    size_t first = 0, last = 0, wrong = 0;
    for (size_t i = 0; i < with_guards(checked); i++) {
        if (seen[i] != wanted[i]) {
            first = wrong++ ? first : i;
            last = i;
        }
    }
    bool in_guard = first < checked.before || last >= checked.before + checked.bytes;
    fail_at(file, line,
            "%zu bytes are wrong, from offset %td to %td of %zu%s; the first is 0x%02x, not 0x%02x",
            wrong, (ptrdiff_t)(first - checked.before), (ptrdiff_t)(last - checked.before),
            checked.bytes, in_guard ? " (in a guard)" : "", seen[first], wanted[first]);
}
