#include <inttypes.h>
#include <stdio.h>

#define FORMAT                         \
    ("%"                               \
     "llu %zu %hhu %hx %hhd %.1lf\x41" \
     "1\n")

FERRY_FUNC void print_numbers(int32_t small, uint64_t large, float real)
{
    printf("%d %u %#x %5d|%-4d| %" PRIu64 " %" PRId64 " %" PRIx64 "\n", small, (uint32_t)small, 255,
           42, 7, large, -(int64_t)large, large);
    printf("%.2f %e %c %s 100%%llu %14llx %lld\n", real, real, 'x', "%llu",
           (unsigned long long)large, -1LL);
    printf(FORMAT, (unsigned long long)large, sizeof large, 300, small, small, real);
}

FERRY_KERNEL void print(int32_t small, uint64_t large, float real)
{
    if (large == 0)
        printf("item %u\n", (uint32_t)ferry_global_id(0));
    else if (ferry_global_id(0) == 0)
        print_numbers(small, large, real);
}
