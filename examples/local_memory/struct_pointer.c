/* A struct behind a pointer: each group stages an object's parameter block once. */
#include "struct_pointer.h"
#include "example.h"

#include "struct_pointer.cl.h"
#include "struct_pointer.h.h"

enum { ITEMS = 1000 };

int main(void)
{
    example e = start(
        &(ferry_program_desc){.code = struct_pointer_cl,
                              .name = "struct_pointer.cl",
                              .headers = &(ferry_header){"struct_pointer.h", struct_pointer_h},
                              .header_count = 1});
    const parameters values = {.offset = -40, .weights = {3, 1, 4, 1, 5, 9, 2}};
    void *block = upload(e, &values, sizeof values);
    const filter object = {.block = block, .count = ITEMS};
    int32_t results[ITEMS], *out = device_memory(e.device, sizeof results);

    /* The block is on the device, but the object that points to it is on the host's stack. */
    show_refusal(FERRY_LAUNCH(e.queue, kernel(e, "apply"), ITEMS, out, &object));

    if (e.info->has_usm) {
        void *copy = upload(e, &object, sizeof object);
        check(FERRY_LAUNCH(e.queue, kernel(e, "apply"), ITEMS, out, copy));
        check(ferry_free(copy)); /* safe while the kernel is queued */
    } else {
        check(FERRY_LAUNCH(e.queue, kernel(e, "apply_fields"), ITEMS, out, block, object.count));
    }

    check(ferry_copy(e.queue, results, out, sizeof results));
    for (size_t i = 0; i < ITEMS; i++)
        expect(results[i] == weigh(i, values.weights[i % 7], values.offset), i);
    check(ferry_free(out));
    check(ferry_free(block));
    return finish(e);
}
