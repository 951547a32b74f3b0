// Ferry for C++17: owning handles, a typed array, exceptions and a variadic launch. Each call is
// the C call of the same name, whose header has its rules. get() gives the C handle, for all the
// others.
#ifndef FERRY_HPP
#define FERRY_HPP

#include <ferry/ferry.h>

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace ferry
{

class error : public std::runtime_error
{
  public:
    error(ferry_status status, const char *message) : std::runtime_error(message), status_(status)
    {
    }
    ferry_status status() const noexcept
    {
        return status_;
    }

  private:
    ferry_status status_;
};

// Throws for any status but FERRY_OK: ferry::check(ferry_scan(queue.get(), &desc)).
inline void check(ferry_status status)
{
    if (status != FERRY_OK)
        throw error(status, ferry_last_error());
}

namespace detail
{

template <auto destroy> struct deleter {
    template <class T> void operator()(T *object) const noexcept
    {
        destroy(object);
    }
};

// It can be moved, and not copied.
template <class T, auto destroy> class handle
{
  public:
    T *get() const noexcept
    {
        return object_.get();
    }

  protected:
    template <class Create, class... Args> explicit handle(Create create, Args... args)
    {
        T *made = nullptr;
        check(create(args..., &made));
        object_.reset(made);
    }
    T *release() noexcept
    {
        return object_.release();
    }

  private:
    std::unique_ptr<T, deleter<destroy>> object_;
};

// A size that overflows becomes the largest, for the C call to refuse.
template <class T> size_t bytes_of(size_t count)
{
    return count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T);
}

} // namespace detail

class device : public detail::handle<ferry_device, ferry_device_close>
{
  public:
    explicit device(const char *selector = nullptr) : handle(ferry_device_open, selector)
    {
    }
    const ferry_device_info &info() const noexcept
    {
        return *ferry_device_get_info(get());
    }
};

// It lives as long as its program.
using kernel = ferry_kernel *;

class program : public detail::handle<ferry_program, ferry_program_destroy>
{
  public:
    program(const device &on, const ferry_program_desc &desc)
        : handle(ferry_program_create, on.get(), &desc)
    {
    }
    program(const device &on, const std::string &source)
        : program(on, describe(source.c_str(), 0, FERRY_FORMAT_PORTABLE))
    {
    }
    template <size_t size>
    program(const device &on, const unsigned char (&bundle)[size])
        : program(on, describe(bundle, size, FERRY_FORMAT_BUNDLE))
    {
    }

    static program from_file(const device &on, const std::string &path,
                             ferry_format format = FERRY_FORMAT_PORTABLE)
    {
        ferry_program_desc desc = describe(nullptr, 0, format);
        desc.path = path.c_str();
        return {on, desc};
    }

    kernel operator[](const char *name) const
    {
        kernel found = nullptr;
        check(ferry_program_kernel(get(), name, &found));
        return found;
    }
    const char *log() const noexcept
    {
        return ferry_program_log(get());
    }

  private:
    static ferry_program_desc describe(const void *code, size_t bytes, ferry_format format)
    {
        ferry_program_desc desc{};
        desc.code = code;
        desc.code_bytes = bytes;
        desc.format = format;
        return desc;
    }
};

template <class T> class array : detail::handle<void, ferry_free>
{
    static_assert(std::is_trivially_copyable_v<T>, "a device copies elements as bytes");

  public:
    array(const device &on, size_t count, ferry_mem_kind kind = FERRY_MEM_DEVICE)
        : handle(ferry_alloc, on.get(), kind, detail::bytes_of<T>(count)), count_(count)
    {
    }

    T *data() const noexcept
    {
        return static_cast<T *>(get());
    }
    size_t size() const noexcept
    {
        return get() ? count_ : 0;
    }
    size_t bytes() const noexcept
    {
        return size() * sizeof(T);
    }

  private:
    size_t count_;
};

class buffer : public detail::handle<ferry_buffer, ferry_buffer_destroy>
{
  public:
    buffer(const device &on, const ferry_buffer_desc &desc)
        : handle(ferry_buffer_create, on.get(), &desc)
    {
    }
    // The destructor writes back too, but cannot tell of a failure.
    void close()
    {
        check(ferry_buffer_destroy(release()));
    }
};

class image : public detail::handle<ferry_image, ferry_image_destroy>
{
  public:
    image(const device &on, const ferry_image_desc &desc)
        : handle(ferry_image_create, on.get(), &desc)
    {
    }
};

class queue;

class event : public detail::handle<ferry_event, ferry_event_destroy>
{
  public:
    void wait() const
    {
        check(ferry_event_wait(get()));
    }
    uint64_t ns_since(const event &earlier) const
    {
        uint64_t ns = 0;
        check(ferry_event_elapsed_ns(earlier.get(), get(), &ns));
        return ns;
    }

  private:
    friend queue;
    explicit event(ferry_queue *in) : handle(ferry_event_record, in)
    {
    }
};

class sequence : public detail::handle<ferry_sequence, ferry_sequence_destroy>
{
    friend queue;
    explicit sequence(ferry_queue *recorder) : handle(ferry_sequence_end, recorder)
    {
    }
};

// A launch's items, or its group: n, {x, y} or {x, y, z}.
struct extent {
    extent(size_t x) : dims(1), size{x, 0, 0}
    {
    }
    extent(size_t x, size_t y) : dims(2), size{x, y, 0}
    {
    }
    extent(size_t x, size_t y, size_t z) : dims(3), size{x, y, z}
    {
    }
    unsigned dims;
    std::array<size_t, 3> size;
};

// What FERRY_ARG takes, an array, a buffer, an image, or a struct by value.
template <class T> ferry_arg arg(const T &value)
{
    if constexpr (std::is_base_of_v<buffer, T> || std::is_base_of_v<image, T>) {
        return FERRY_ARG(value.get());
    } else if constexpr (std::is_enum_v<T>) {
        return FERRY_ARG(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (std::is_same_v<T, ferry_arg> ||
                         !(std::is_class_v<T> || std::is_union_v<T>)) {
        return FERRY_ARG(value);
    } else {
        static_assert(std::is_trivially_copyable_v<T>, "a kernel gets a struct as bytes");
        return ferry_arg_value(&value, sizeof value);
    }
}

template <class T> ferry_arg arg(const array<T> &elements)
{
    return FERRY_ARG(elements.data());
}

// The ferry_type of a number. A half is kept in a uint16_t, so name its type to the C calls.
template <class T> constexpr ferry_type type_of()
{
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "no ferry_type is such a type");
#define FERRY_TYPE_IF_SAME(enumerator, value, name, type, ...)                        \
    if (sizeof(T) == sizeof(type) && std::is_signed_v<T> == std::is_signed_v<type> && \
        std::is_integral_v<T> == std::is_integral_v<type>)                            \
        return enumerator;
    FERRY_TYPES(FERRY_TYPE_IF_SAME)
#undef FERRY_TYPE_IF_SAME
    return {};
}

// A formula's operands, with their own types.
template <class T> ferry_operand each(const char *name, const array<T> &elements)
{
    return ferry_each(name, type_of<T>(), elements.data());
}

template <class T> ferry_operand table(const char *name, const array<T> &elements)
{
    return ferry_table(name, type_of<T>(), elements.data(), elements.size());
}

template <class T> ferry_operand scalar(const char *name, T number)
{
    return ferry_scalar(name, type_of<T>(), FERRY_ARG(number));
}

class queue : public detail::handle<ferry_queue, ferry_queue_destroy>
{
  public:
    explicit queue(const device &on) : handle(ferry_queue_create, on.get())
    {
    }

    // A queue whose commands end() turns into a sequence.
    static queue recorder(const device &on)
    {
        return {ferry_sequence_begin, on};
    }
    sequence end()
    {
        return sequence(get());
    }
    void run(const sequence &commands) const
    {
        check(ferry_sequence_run(get(), commands.get()));
    }

    template <class... Args> void launch(kernel code, extent items, const Args &...values) const
    {
        launch_groups(code, items, 0, values...);
    }

    template <class... Args>
    void launch_groups(kernel code, extent items, extent group, const Args &...values) const
    {
        const std::array<ferry_arg, sizeof...(values)> args{arg(values)...};
        const ferry_launch_desc desc{items.dims,
                                     {items.size[0], items.size[1], items.size[2]},
                                     {group.size[0], group.size[1], group.size[2]},
                                     args.data(),
                                     args.size(),
                                     {}};
        check(ferry_launch(get(), code, &desc));
    }

    template <class T> void copy(T *dst, const T *src, size_t count) const
    {
        check(ferry_copy(get(), dst, src, detail::bytes_of<T>(count)));
    }

    // Into the start of the array; too many elements are an error.
    template <class T> void write(const array<T> &dst, const std::vector<T> &src) const
    {
        copy(dst.data(), src.data(), src.size());
    }

    template <class T> std::vector<T> read(const array<T> &src) const
    {
        std::vector<T> elements(src.size());
        copy(elements.data(), src.data(), src.size());
        return elements;
    }

    template <class T> void fill(const array<T> &dst, const std::common_type_t<T> &value) const
    {
        check(ferry_fill(get(), dst.data(), &value, sizeof value, dst.size()));
    }

    event record() const
    {
        return event(get());
    }
    void wait(const event &other) const
    {
        check(ferry_queue_wait(get(), other.get()));
    }
    void finish() const
    {
        check(ferry_queue_finish(get()));
    }

  private:
    queue(decltype(ferry_queue_create) create, const device &on) : handle(create, on.get())
    {
    }
};

} // namespace ferry

#endif
