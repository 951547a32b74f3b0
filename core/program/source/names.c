#include "names.h"

#include "base/error.h"

static const struct {
    uint32_t roles;
    const char *words;
} lists[] = {
    {FERRY_ROLE_KEYWORD,
     "break case continue default do else for goto if return switch while _Generic __func__ "
     "FERRY_LOCAL_PTR FERRY_CONSTANT_PTR"},
    {FERRY_ROLE_KEYWORD | FERRY_ROLE_TYPE,
     "void _Bool char short int long signed unsigned float double"},
    {FERRY_ROLE_KEYWORD | FERRY_ROLE_QUALIFIER,
     "auto const extern inline register restrict static typedef volatile _Noreturn __inline__ "
     "__restrict __restrict__ FERRY_CONSTANT FERRY_FUNC FERRY_GLOBAL FERRY_INLINE FERRY_KERNEL "
     "FERRY_RESTRICT"},
    {FERRY_ROLE_KEYWORD | FERRY_ROLE_ENCLOSING,
     "_Alignas _Static_assert __attribute__ FERRY_GROUP_LIMIT FERRY_RESIDENT_GROUPS"},
    {FERRY_ROLE_KEYWORD | FERRY_ROLE_TAGGING, "struct union enum"},
    {FERRY_ROLE_KEYWORD | FERRY_ROLE_MEASURING, "sizeof _Alignof __alignof__ FERRY_OFFSET_OF"},
    /* From x on, these are fields of the library's types. */
    {FERRY_ROLE_KEPT, "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t x y z w "
                      "row col cols head chunks bits"},
    {FERRY_ROLE_VECTOR,
     "ferry_u32x2 ferry_u32x4 ferry_i32x4 ferry_f32x2 ferry_f32x4 ferry_f64x2 char2 char4 uchar2 "
     "uchar4 short2 short4 ushort2 ushort4 int2 int4 uint2 uint4 long2 ulong2 float2 float4 "
     "double2"},
    {FERRY_ROLE_ATTRIBUTE, "aligned __aligned__ always_inline const fallthrough may_alias noinline "
                           "packed __packed__ pure unused __unused__"},
    {FERRY_ROLE_CHOOSING, "ferry_min ferry_max ferry_clamp"},
    {FERRY_ROLE_COMPARING, "< > <= >= == != && || ! ? ,"},
    {FERRY_ROLE_CHANGING, "++ -- = += -= *= /= %= &= |= ^= <<= >>="},
};

void ferry_names_learn(ferry_unit *unit)
{
    for (size_t i = 0; i < FERRY_COUNT(lists); i++) {
        bool are_punctuators = lists[i].roles & (FERRY_ROLE_COMPARING | FERRY_ROLE_CHANGING);
        for (const char *at = lists[i].words; *at; at += strspn(at, " ")) {
            size_t length = strcspn(at, " ");
            ferry_word *word = ferry_word_of(
                unit, are_punctuators ? FERRY_TOKEN_PUNCTUATOR : FERRY_TOKEN_NAME, at, length);
            word->roles |= word == unit->end ? 0 : lists[i].roles;
            at += length;
        }
    }
}

const char *ferry_prefix_of(const ferry_word *word, bool is_tag)
{
    if (word->kind != FERRY_TOKEN_NAME || word->roles & (FERRY_ROLE_KEYWORD | FERRY_ROLE_KEPT) ||
        strncmp(word->text, "ferry_", strlen("ferry_")) == 0 ||
        strncmp(word->text, "FERRY_", strlen("FERRY_")) == 0)
        return "";
    if (is_tag)
        return FERRY_TAG_PREFIX;
    return word->roles & FERRY_ROLE_DECLARED ? FERRY_USER_PREFIX : FERRY_C_PREFIX;
}

size_t ferry_prefix_length(const char *text)
{
    static const char *const prefixes[] = {FERRY_USER_PREFIX, FERRY_TAG_PREFIX, FERRY_C_PREFIX};
    for (size_t i = 0; *text == 'f' && i < FERRY_COUNT(prefixes); i++)
        if (strncmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return strlen(prefixes[i]);
    return 0;
}
