/* The block of device memory through which the checked mode and a kernel talk. It is the library's
 * own, and both sides compile this header. */
#ifndef FERRY_DEVICE_CHECK_REPORT_H
#define FERRY_DEVICE_CHECK_REPORT_H

#define FERRY_CHECK_POISON 0x7ff7deadU /* a NaN as a float and, twice over, as a double */

enum {
    FERRY_CHECK_GROUPS = 8192, /* of a launch: half from its start, half from its end */
    FERRY_CHECK_LOCALS = 16,   /* local arguments and arrays of a kernel */
    FERRY_CHECK_ALLOCATIONS = 16384,
    FERRY_CHECK_FILE_BYTES = 256,
    FERRY_CHECK_SITES = 32, /* lines of a kernel that begin a copy */
};

enum {
    FERRY_CALL_STAGE,
    FERRY_CALL_STAGE_BEGIN,
    FERRY_CALL_STAGE_BULK,
    FERRY_CALL_STAGE_2D,
    FERRY_CALL_STAGE_2D_BEGIN,
    FERRY_CALL_STAGE_TILE_BEGIN,
    FERRY_CALL_STAGE_HALO,
    FERRY_CALL_STAGE_HALO_3D,
    FERRY_CALL_FETCH_HALO,
    FERRY_CALL_UNSTAGE,
    FERRY_CALL_UNSTAGE_UNSYNCED,
    FERRY_CALL_UNSTAGE_BULK,
    FERRY_CALL_UNSTAGE_2D,
    FERRY_CALL_UNSTAGE_2D_UNSYNCED,
    FERRY_CALL_IMAGE_READ,
    FERRY_CALL_IMAGE_WRITE,
    FERRY_CALL_LANES,
    FERRY_CALL_EXPECT,
};

/* A call of any staging primitive, as words. Each side is an address, a row's bytes, the rows and
 * their pitch. */
enum {
    FERRY_WORD_LINE,
    FERRY_WORD_CALL,
    FERRY_WORD_LOCAL,
    FERRY_WORD_GLOBAL = FERRY_WORD_LOCAL + 4,
    FERRY_WORD_TOP = FERRY_WORD_GLOBAL + 4,
    FERRY_WORD_LEFT,
    FERRY_WORD_BORDER,
    FERRY_CALL_WORDS,
};

enum {
    FERRY_FOUND_GLOBAL_STRAY = 1,
    FERRY_FOUND_GLOBAL_OVERRUN, /* details: the offset, and the allocation's size */
    FERRY_FOUND_LOCAL_STRAY,
    FERRY_FOUND_LOCAL_OVERRUN, /* details: the offset, and the argument's or array's size */
    FERRY_FOUND_LOCAL_EXCESS,  /* details: 0, and the group's local memory */
    FERRY_FOUND_DIFFERENCE,    /* details: the word, and what the first item has there */
    FERRY_FOUND_ABSENCE,       /* details: the items that called, and those of the group */
    FERRY_FOUND_MISALIGNMENT,
    FERRY_FOUND_GROUP_SIZE, /* details: the items that were promised, and those of the group */
    FERRY_FOUND_PIXEL_TYPE,
    FERRY_FOUND_LANE_ABSENCE, /* details: the lanes that called, and those of the run */
    FERRY_FOUND_MISSING_LANE, /* details: the lane, and those of the run */
    FERRY_FOUND_UNEXPECTED,
};

typedef struct ferry_check_finding {
    uint32_t kind, item_rank;
    uint64_t call[FERRY_CALL_WORDS], details[2], group_rank;
    char file[FERRY_CHECK_FILE_BYTES];
} ferry_check_finding;

typedef struct ferry_check_range {
    uint64_t start, bytes;
} ferry_check_range;

/* A line that begins copies, and how many more tickets it has given than were waited for. */
typedef struct ferry_check_site {
    uint32_t line, call;
    int32_t open_tickets;
    char file[FERRY_CHECK_FILE_BYTES];
} ferry_check_site;

/* What the host reads after each launch. */
typedef struct ferry_check_outcome {
    ferry_check_finding first_finding;
    ferry_check_site sites[FERRY_CHECK_SITES];
} ferry_check_outcome;

/* What the host writes before each launch. */
typedef struct ferry_check_launch_facts {
    ferry_check_outcome outcome;
    uint64_t group_count;
    uint32_t allocation_count; /* over FERRY_CHECK_ALLOCATIONS when they are not listed */
    uint32_t group_items, local_bytes, local_arg_count, local_arg_bytes[FERRY_CHECK_LOCALS];
} ferry_check_launch_facts;

/* A helper function cannot have local memory of its own, so a group shares this instead. It starts
 * as zeros. */
typedef struct ferry_check_group {
    uint64_t call[FERRY_CALL_WORDS]; /* the first item's */
    ferry_check_range locals[FERRY_CHECK_LOCALS];
    uint32_t local_count, local_arg_count, arrivals, has_failed;
} ferry_check_group;

typedef struct ferry_check_report {
    uint64_t probed[2]; /* a buffer's address on the device, and this block's */
    ferry_check_launch_facts launch;
    ferry_check_range allocations[FERRY_CHECK_ALLOCATIONS]; /* in order, and apart */
    ferry_check_group groups[FERRY_CHECK_GROUPS];
} ferry_check_report;

#endif
