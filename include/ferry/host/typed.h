/* Arguments by their C types, which the launch checks against the kernel's.
 *
 *   FERRY_ARG(x)     a number, a pointer, a ferry_buffer *, a ferry_image * or a ferry_arg
 *   FERRY_ARGS(...)  `.args` and `.arg_count` of a ferry_launch_desc, from 1 to 32 such; C only
 *   FERRY_LAUNCH(queue, kernel, items, ...)  a 1D launch with up to 32; it gives the ferry_status
 *
 * Each evaluates its arguments once. What pointers point to is compared when both are numbers, and
 * without their signs. Pointers to void and to any char always pass.
 *
 * The other names here are the library's own. */
#ifndef FERRY_HOST_TYPED_H
#define FERRY_HOST_TYPED_H

#include <ferry/host/launch.h>

/* These are inline, since a call for each argument would double a launch's time in the library.
 * `behind` is the type of number that a pointer points to. */
static inline ferry_arg ferry_make_ptr(const void *address, uint32_t behind)
{
    ferry_arg arg = {FERRY_ARG_PTR, behind, sizeof address, {address}};
    return arg;
}

#define FERRY_DEFINE_MAKER(name, type, class)                               \
    typedef type ferry_##name##_number;                                     \
    static inline ferry_arg ferry_make_##name(type number, uint32_t behind) \
    {                                                                       \
        ferry_arg arg = ferry_make_ptr(NULL, behind);                       \
        arg.kind = FERRY_ARG_NUMBER;                                        \
        arg.reserved = FERRY_NUMBER_##class + sizeof number;                \
        __builtin_memcpy(arg.value, &number, sizeof number);                \
        return arg;                                                         \
    }
FERRY_DEFINE_MAKER(int, int64_t, SIGNED)
FERRY_DEFINE_MAKER(uint, uint64_t, UNSIGNED)
FERRY_DEFINE_MAKER(float, double, FLOAT)

#define FERRY_DEFINE_PASSER(name, type, made)                              \
    static inline ferry_arg ferry_make_##name(type given, uint32_t behind) \
    {                                                                      \
        (void)behind;                                                      \
        return made;                                                       \
    }
FERRY_DEFINE_PASSER(same, ferry_arg, given)
FERRY_DEFINE_PASSER(buffer, const ferry_buffer *, ferry_arg_buffer(given))
FERRY_DEFINE_PASSER(image, const ferry_image *, ferry_arg_image(given))

FERRY_BEGIN_DECLS
FERRY_API ferry_arg ferry_arg_typed_value(uint32_t behind, const void *value, size_t bytes);
FERRY_END_DECLS

/* Each type of number but the chars and bool, with its class and the function that takes it. */
#define FERRY_C_NUMBERS(ROW)                \
    ROW(short, SIGNED, int)                 \
    ROW(unsigned short, UNSIGNED, uint)     \
    ROW(int, SIGNED, int)                   \
    ROW(unsigned, UNSIGNED, uint)           \
    ROW(long, SIGNED, int)                  \
    ROW(unsigned long, UNSIGNED, uint)      \
    ROW(long long, SIGNED, int)             \
    ROW(unsigned long long, UNSIGNED, uint) \
    ROW(float, FLOAT, float) ROW(double, FLOAT, float) ROW(long double, FLOAT, float)
#define FERRY_NUMBER_OF(type, class) (FERRY_NUMBER_##class + sizeof(type))

static inline ferry_status ferry_launch_1d(ferry_queue *queue, ferry_kernel *kernel, size_t items,
                                           const ferry_arg *args, size_t count)
{
    ferry_launch_desc desc = {1, {items, 0, 0}, {0, 0, 0}, args, count, {0}};
    return ferry_launch(queue, kernel, &desc);
}

#ifdef __cplusplus
extern "C++" {

constexpr uint32_t ferry_number_behind(const volatile void *)
{
    return 0;
}
inline ferry_arg ferry_arg_of(ferry_arg arg)
{
    return arg;
}
inline ferry_arg ferry_arg_of(decltype(nullptr))
{
    return ferry_arg_ptr(nullptr);
}
inline ferry_arg ferry_arg_of(const ferry_buffer *buffer)
{
    return ferry_arg_buffer(buffer);
}
inline ferry_arg ferry_arg_of(const ferry_image *image)
{
    return ferry_arg_image(image);
}

#define FERRY_OVERLOADS(type, class, maker)                                        \
    constexpr uint32_t ferry_number_behind(const volatile type *)                  \
    {                                                                              \
        return FERRY_NUMBER_OF(type, class);                                       \
    }                                                                              \
    inline ferry_arg ferry_arg_of(type number)                                     \
    {                                                                              \
        return ferry_make_##maker(static_cast<ferry_##maker##_number>(number), 0); \
    }
FERRY_C_NUMBERS(FERRY_OVERLOADS)

template <class T> ferry_arg ferry_arg_of(const T *address)
{
    return ferry_make_ptr(address, ferry_number_behind(address));
}

inline ferry_arg ferry_arg_value_of(const void *value, size_t bytes)
{
    return ferry_arg_value(value, bytes);
}

template <class T> ferry_arg ferry_arg_value_of(const T *value, size_t bytes)
{
    return ferry_arg_typed_value(ferry_number_behind(value), value, bytes);
}

template <class... T>
ferry_status ferry_launch_with(ferry_queue *queue, ferry_kernel *kernel, size_t items,
                               const T &...values)
{
    const ferry_arg args[] = {ferry_arg_of(values)..., ferry_arg()};
    return ferry_launch_1d(queue, kernel, items, args, sizeof...(values));
}
}

#define ferry_arg_value(...) ferry_arg_value_of(__VA_ARGS__)
#define FERRY_ARG(...) ferry_arg_of(__VA_ARGS__)
#define FERRY_LAUNCH(...) ferry_launch_with(__VA_ARGS__)

#else

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): these take types. */
#define FERRY_BEHIND_CASE(type, class, maker) \
    type *: FERRY_NUMBER_OF(type, class), const type *: FERRY_NUMBER_OF(type, class),
#define FERRY_MAKER_CASE(type, class, maker) type: ferry_make_##maker,
/* NOLINTEND(bugprone-macro-parentheses) */
#define FERRY_NUMBER_BEHIND(x) \
    (uint32_t)(__extension__ _Generic(x, FERRY_C_NUMBERS(FERRY_BEHIND_CASE) default: 0))

/* The compiler picks out the first argument, whose braces may hold commas. */
#define ferry_arg_value(...) \
    ferry_arg_typed_value(FERRY_NUMBER_BEHIND(__builtin_choose_expr(1, __VA_ARGS__)), __VA_ARGS__)

/* The condition promotes small integers and bit-fields. */
#define FERRY_ARG(x)                                                                    \
    (__extension__ _Generic(0 ? (x) : ((void)0, (x)), FERRY_C_NUMBERS(FERRY_MAKER_CASE) \
        ferry_arg: ferry_make_same,                                                     \
        ferry_buffer *: ferry_make_buffer, const ferry_buffer *: ferry_make_buffer,     \
        ferry_image *: ferry_make_image, const ferry_image *: ferry_make_image,         \
        default: ferry_make_ptr)(x, FERRY_NUMBER_BEHIND(x)))
/* clang-format on */

#define FERRY_ARGS(...)                                                                \
    .args = (const ferry_arg[]){FERRY_EACH(FERRY_HOW_MANY(__VA_ARGS__), __VA_ARGS__)}, \
    .arg_count = FERRY_HOW_MANY(__VA_ARGS__)

/* A 0 follows the arguments, since a kernel may have none. */
#define FERRY_LAUNCH(queue, kernel, ...) \
    FERRY_LAUNCH_ITEMS(queue, kernel, FERRY_HOW_MANY(__VA_ARGS__), __VA_ARGS__, 0)
#define FERRY_LAUNCH_ITEMS(queue, kernel, count, items, ...) \
    ferry_launch_1d(queue, kernel, (size_t)(items),          \
                    (const ferry_arg[]){FERRY_EACH(count, __VA_ARGS__)}, (count)-1)

#define FERRY_HOW_MANY(...)                                                                     \
    FERRY_34TH(__VA_ARGS__, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, \
               16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define FERRY_34TH(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17,     \
                   a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, \
                   count, ...)                                                                     \
    count
#define FERRY_EACH(count, ...) FERRY_EACH_OF(count, __VA_ARGS__)
#define FERRY_EACH_OF(count, ...) FERRY_EACH_##count(__VA_ARGS__)
#define FERRY_EACH_1(x) FERRY_ARG(x)
#define FERRY_EACH_2(x, ...) FERRY_ARG(x), FERRY_EACH_1(__VA_ARGS__)
#define FERRY_EACH_3(x, ...) FERRY_ARG(x), FERRY_EACH_2(__VA_ARGS__)
#define FERRY_EACH_4(x, ...) FERRY_ARG(x), FERRY_EACH_3(__VA_ARGS__)
#define FERRY_EACH_5(x, ...) FERRY_ARG(x), FERRY_EACH_4(__VA_ARGS__)
#define FERRY_EACH_6(x, ...) FERRY_ARG(x), FERRY_EACH_5(__VA_ARGS__)
#define FERRY_EACH_7(x, ...) FERRY_ARG(x), FERRY_EACH_6(__VA_ARGS__)
#define FERRY_EACH_8(x, ...) FERRY_ARG(x), FERRY_EACH_7(__VA_ARGS__)
#define FERRY_EACH_9(x, ...) FERRY_ARG(x), FERRY_EACH_8(__VA_ARGS__)
#define FERRY_EACH_10(x, ...) FERRY_ARG(x), FERRY_EACH_9(__VA_ARGS__)
#define FERRY_EACH_11(x, ...) FERRY_ARG(x), FERRY_EACH_10(__VA_ARGS__)
#define FERRY_EACH_12(x, ...) FERRY_ARG(x), FERRY_EACH_11(__VA_ARGS__)
#define FERRY_EACH_13(x, ...) FERRY_ARG(x), FERRY_EACH_12(__VA_ARGS__)
#define FERRY_EACH_14(x, ...) FERRY_ARG(x), FERRY_EACH_13(__VA_ARGS__)
#define FERRY_EACH_15(x, ...) FERRY_ARG(x), FERRY_EACH_14(__VA_ARGS__)
#define FERRY_EACH_16(x, ...) FERRY_ARG(x), FERRY_EACH_15(__VA_ARGS__)
#define FERRY_EACH_17(x, ...) FERRY_ARG(x), FERRY_EACH_16(__VA_ARGS__)
#define FERRY_EACH_18(x, ...) FERRY_ARG(x), FERRY_EACH_17(__VA_ARGS__)
#define FERRY_EACH_19(x, ...) FERRY_ARG(x), FERRY_EACH_18(__VA_ARGS__)
#define FERRY_EACH_20(x, ...) FERRY_ARG(x), FERRY_EACH_19(__VA_ARGS__)
#define FERRY_EACH_21(x, ...) FERRY_ARG(x), FERRY_EACH_20(__VA_ARGS__)
#define FERRY_EACH_22(x, ...) FERRY_ARG(x), FERRY_EACH_21(__VA_ARGS__)
#define FERRY_EACH_23(x, ...) FERRY_ARG(x), FERRY_EACH_22(__VA_ARGS__)
#define FERRY_EACH_24(x, ...) FERRY_ARG(x), FERRY_EACH_23(__VA_ARGS__)
#define FERRY_EACH_25(x, ...) FERRY_ARG(x), FERRY_EACH_24(__VA_ARGS__)
#define FERRY_EACH_26(x, ...) FERRY_ARG(x), FERRY_EACH_25(__VA_ARGS__)
#define FERRY_EACH_27(x, ...) FERRY_ARG(x), FERRY_EACH_26(__VA_ARGS__)
#define FERRY_EACH_28(x, ...) FERRY_ARG(x), FERRY_EACH_27(__VA_ARGS__)
#define FERRY_EACH_29(x, ...) FERRY_ARG(x), FERRY_EACH_28(__VA_ARGS__)
#define FERRY_EACH_30(x, ...) FERRY_ARG(x), FERRY_EACH_29(__VA_ARGS__)
#define FERRY_EACH_31(x, ...) FERRY_ARG(x), FERRY_EACH_30(__VA_ARGS__)
#define FERRY_EACH_32(x, ...) FERRY_ARG(x), FERRY_EACH_31(__VA_ARGS__)
#define FERRY_EACH_33(x, ...) FERRY_ARG(x), FERRY_EACH_32(__VA_ARGS__)

#endif
#endif
