/* The version, the handle types and the linkage that every host header shares. */
#ifndef FERRY_HOST_BASE_H
#define FERRY_HOST_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FERRY_VERSION_MAJOR 0
#define FERRY_VERSION_MINOR 1
#define FERRY_VERSION_PATCH 0

#define FERRY_API __attribute__((visibility("default")))
#ifdef __cplusplus
#define FERRY_BEGIN_DECLS extern "C" {
#define FERRY_END_DECLS }
#else
#define FERRY_BEGIN_DECLS
#define FERRY_END_DECLS
#endif

FERRY_BEGIN_DECLS

typedef struct ferry_device ferry_device;
typedef struct ferry_queue ferry_queue;
typedef struct ferry_event ferry_event;
typedef struct ferry_buffer ferry_buffer;
typedef struct ferry_image ferry_image;
typedef struct ferry_program ferry_program;
typedef struct ferry_kernel ferry_kernel;
typedef struct ferry_sequence ferry_sequence;

/* The element types, for the host and for the algorithms' kernels. A row has the enumerator and its
 * value, the name, the C type that stores it, its bytes, its kind, and the type in which kernels
 * compute. */
#define FERRY_TYPES(ROW)                               \
    ROW(FERRY_U8, 1, u8, uint8_t, 1, UNSIGNED, u32)    \
    ROW(FERRY_U16, 2, u16, uint16_t, 2, UNSIGNED, u32) \
    ROW(FERRY_I32, 3, i32, int32_t, 4, SIGNED, i32)    \
    ROW(FERRY_U32, 4, u32, uint32_t, 4, UNSIGNED, u32) \
    ROW(FERRY_I64, 5, i64, int64_t, 8, SIGNED, i64)    \
    ROW(FERRY_U64, 6, u64, uint64_t, 8, UNSIGNED, u64) \
    ROW(FERRY_F32, 7, f32, float, 4, FLOAT, f32)       \
    ROW(FERRY_F64, 8, f64, double, 8, FLOAT, f64)      \
    ROW(FERRY_I8, 9, i8, int8_t, 1, SIGNED, i32)       \
    ROW(FERRY_I16, 10, i16, int16_t, 2, SIGNED, i32)   \
    ROW(FERRY_F16, 11, f16, uint16_t, 2, FLOAT, f32)   \
    ROW(FERRY_BF16, 12, bf16, uint16_t, 2, FLOAT, f32)

#define FERRY_TYPE_ENUMERATOR(enumerator, value, ...) enumerator = (value),
typedef enum ferry_type { FERRY_TYPES(FERRY_TYPE_ENUMERATOR) } ferry_type;

/* The size of one element, or 0 for a value that is not a ferry_type. */
FERRY_API size_t ferry_type_bytes(ferry_type type);

/* "u8", "f32" and so on, or "unknown". The string is static. */
FERRY_API const char *ferry_type_name(ferry_type type);

/* "MAJOR.MINOR.PATCH" of the library that is loaded. The string is static. */
FERRY_API const char *ferry_version(void);

FERRY_END_DECLS
#endif
