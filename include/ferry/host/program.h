/* Programs: kernels built from portable source, or from a backend's own source or binary. */
#ifndef FERRY_HOST_PROGRAM_H
#define FERRY_HOST_PROGRAM_H

#include <ferry/host/status.h>

FERRY_BEGIN_DECLS

/* Past these, ferry_program_create gives FERRY_ERR_LIMIT. */
#define FERRY_MAX_SOURCE_BYTES ((size_t)16 << 20) /* source, headers and defines together */
/* All the text that preprocessing reads and makes: a header each time that it is included, and a
 * macro's arguments and replacement each time that it is used. */
#define FERRY_MAX_EXPANDED_BYTES ((size_t)32 << 20)
#define FERRY_MAX_INCLUDE_DEPTH 200
#define FERRY_MAX_NESTING 256 /* of brackets, and of macros in macros' arguments */
#define FERRY_MAX_BINARY_BYTES ((size_t)1 << 30)
#define FERRY_MAX_HEADERS 1024
#define FERRY_MAX_DEFINES 1024
#define FERRY_MAX_OPTIONS 64
#define FERRY_MAX_OPTION_BYTES 255 /* of each */
#define FERRY_MAX_ARGS 128         /* parameters of one kernel */

typedef enum ferry_format {
    FERRY_FORMAT_PORTABLE, /* C with <ferry/device.h>, which the library puts in front of it */
    FERRY_FORMAT_OPENCL_C,
    FERRY_FORMAT_CUDA_C,
    FERRY_FORMAT_PTX,
    FERRY_FORMAT_CUBIN, /* or fatbin */
    FERRY_FORMAT_SPIRV,
    FERRY_FORMAT_BUNDLE, /* what `ferry compile -o` writes; taken wherever portable source is */
} ferry_format;

typedef struct ferry_header {
    const char *name; /* a relative path without `..`, quotes or backslashes */
    const char *text;
} ferry_header;

typedef struct ferry_program_desc {
    const void *code;
    size_t code_bytes; /* 0: NUL-terminated text */
    ferry_format format;
    const char *name;           /* the file name that diagnostics show */
    const char *const *defines; /* "NAME" or "NAME=value", each on one line; source formats only */
    size_t define_count;
    const ferry_header *headers; /* what #include "name" finds; source formats only */
    size_t header_count;
    const char *path; /* in place of `code`: a file. #include also finds the files beside it */
    /* The compiler's own, one word each, for OpenCL C, CUDA C and SPIR-V. */
    const char *const *options;
    size_t option_count;
    /* Lets the compiler reorder float arithmetic, approximate division and the math functions,
     * flush denormals, and assume that no value is NaN or infinite. For source formats. */
    bool fast_math;
    uint64_t reserved[4];
} ferry_program_desc;

/* Builds or loads the code, and blocks until that is done. Text is UTF-8, with or without a
 * byte-order mark, with any line ending. A format that is not in the device's `formats` is
 * FERRY_ERR_UNSUPPORTED, a missing compiler FERRY_ERR_UNAVAILABLE, and code that does not build
 * FERRY_ERR_COMPILE. A file that cannot be read is FERRY_ERR_INVALID. */
FERRY_API ferry_status ferry_program_create(ferry_device *device, const ferry_program_desc *desc,
                                            ferry_program **out);

/* The compiler's warnings, or "". The program owns the text. */
FERRY_API const char *ferry_program_log(const ferry_program *program);

/* Kernel handles die with their program; launches already queued survive it. */
FERRY_API void ferry_program_destroy(ferry_program *program);

/* Finds a kernel. The program owns the handle, and gives the same one for the same name. An unknown
 * name is FERRY_ERR_INVALID. */
FERRY_API ferry_status ferry_program_kernel(ferry_program *program, const char *name,
                                            ferry_kernel **out);

typedef enum ferry_param_kind {
    FERRY_PARAM_UNKNOWN, /* a pointer or a value: the format doesn't tell which */
    FERRY_PARAM_PTR,
    FERRY_PARAM_VALUE,
    FERRY_PARAM_LOCAL,
    FERRY_PARAM_IMAGE,
    FERRY_PARAM_IMAGE_ARRAY,
} ferry_param_kind;

typedef struct ferry_param {
    uint32_t kind;  /* a ferry_param_kind */
    uint32_t bytes; /* of a value or an unknown; 0 when the format doesn't tell */
} ferry_param;

/* A type of number is its class plus its bytes. */
enum {
    FERRY_NUMBER_UNSIGNED = 0x100,
    FERRY_NUMBER_SIGNED = 0x200,
    FERRY_NUMBER_INTEGER = 0x300, /* the format does not tell its sign */
    FERRY_NUMBER_FLOAT = 0x400,
    FERRY_NUMBER_BFLOAT = 0x500,
};
#define FERRY_NUMBER_CLASS(number) ((number)&0xff00U)
#define FERRY_NUMBER_BYTES(number) ((number)&0xffU)

/* "float", "uint32_t" and so on, or NULL for what is not such a type. The string is static. */
FERRY_API const char *ferry_number_name(uint32_t number);

typedef struct ferry_param_detail {
    const char *name; /* "" when the format doesn't tell */
    uint32_t number;  /* the type of a value, or of what a pointer points to; 0 for any other */
    bool is_read, is_written; /* of an image */
    uint64_t reserved;
} ferry_param_detail;

typedef struct ferry_kernel_info { /* owned by the kernel; grows at its end */
    size_t struct_bytes;
    const char *name;
    const ferry_param *params; /* NULL when the format doesn't tell */
    size_t param_count;
    size_t static_local_bytes;
    size_t max_group_items;            /* for this kernel, which may be less than the device's */
    size_t required_group[3];          /* all 0, unless native code fixes its group */
    const ferry_param_detail *details; /* one for each of `params` */
} ferry_kernel_info;

/* NULL for NULL, and once its program is destroyed. */
FERRY_API const ferry_kernel_info *ferry_kernel_get_info(const ferry_kernel *kernel);

FERRY_END_DECLS
#endif
