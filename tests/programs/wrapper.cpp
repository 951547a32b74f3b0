// <ferry/ferry.hpp>, and the typed macros in C++. It prints nothing unless something is wrong.
#include <ferry/ferry.hpp>

#include <cstdlib>
#include <iostream>

namespace
{

const char *const source = R"(
    typedef struct { float scale, shift, unused[6]; } line;
    FERRY_KERNEL void apply(FERRY_GLOBAL float *x, line by, uint32_t n)
    {
        uint64_t i = ferry_global_id(1) * ferry_global_size(0) + ferry_global_id(0);
        if (i < n)
            x[i] = x[i] * by.scale + by.shift;
    }
    FERRY_KERNEL void add(FERRY_GLOBAL float *x, float a) { x[ferry_global_id(0)] += a; }
)";

struct line {
    float scale, shift, unused[6];
};

void expect(bool is_right, const char *what)
{
    if (!is_right)
        throw std::logic_error(what);
}

template <class Call> void expect_refusal(ferry_status status, const char *cause, Call call)
{
    try {
        call();
    } catch (const ferry::error &error) {
        expect(error.status() == status &&
                   std::string(error.what()).find(cause) != std::string::npos,
               error.what());
        return;
    }
    expect(false, cause);
}

void run_formula(const ferry::device &device, const ferry::queue &queue)
{
    static_assert(ferry::type_of<uint16_t>() == FERRY_U16 &&
                  ferry::type_of<double>() == FERRY_F64 &&
                  ferry::type_of<long long>() == FERRY_I64 && ferry::type_of<int8_t>() == FERRY_I8);
    const ferry::array<int> index(device, 3);
    const ferry::array<float> entries(device, 2), result(device, 3);
    queue.write(index, {1, 0, 1});
    queue.write(entries, {3, 5});
    const std::array operands{ferry::each("k", index), ferry::table("t", entries),
                              ferry::scalar("a", 0.5F)};
    const ferry_formula formula{"a * t[k]", nullptr, operands.data(), operands.size(), {}};
    const ferry_map_desc map{result.data(), result.size(), ferry::type_of<float>(), &formula, {}};
    ferry::check(ferry_map(queue.get(), &map));
    expect(queue.read(result) == std::vector<float>{2.5, 1.5, 2.5}, "a formula");
}

void run()
{
    const ferry::device device;
    const ferry::queue queue(device);
    const ferry::program program(device, source);
    ferry::array<float> first(device, 4);
    const ferry::array<float> x = std::move(first);
    queue.write(x, {1, 2, 3, 4});
    const ferry::event start = queue.record();
    queue.launch(program["apply"], x.size(), x, line{2, 1, {}}, x.size());
    queue.launch_groups(program["apply"], {2, 2}, {2, 1}, x.data(), line{1, 1, {}}, short{3});
    ferry::check(FERRY_LAUNCH(queue.get(), program["add"], 1, x.data(), true));
    queue.record().ns_since(start);
    expect(queue.read(x) == std::vector<float>{5, 6, 8, 9}, "launches");

    ferry::queue recorder = ferry::queue::recorder(device);
    recorder.fill(x, 7);
    recorder.launch(program["add"], 2, x, 0.5);
    queue.run(recorder.end());
    expect(queue.read(x) == std::vector<float>{7.5, 7.5, 7, 7}, "a sequence");

    float tied = 1;
    ferry_buffer_desc desc{};
    desc.bytes = sizeof tied;
    desc.write_back = &tied;
    ferry::buffer buffer(device, desc);
    queue.launch(program["add"], 1, buffer, 2);
    buffer.close();
    expect(tied == 3, "a buffer");

    run_formula(device, queue);

    const int two = 2;
    const ferry::array<double> wide(device, 4);
    expect_refusal(FERRY_ERR_INVALID, "pointer to double",
                   [&] { queue.launch(program["add"], 4, wide, 1); });
    expect_refusal(FERRY_ERR_INVALID, "'a', is a float",
                   [&] { queue.launch(program["add"], 4, x, ferry_arg_value(&two, sizeof two)); });
    expect_refusal(FERRY_ERR_INVALID, "past the end",
                   [&] { queue.write(x, std::vector<float>(5)); });
    expect_refusal(FERRY_ERR_INVALID, "past the end",
                   [&] { queue.copy(x.data(), &tied, SIZE_MAX / 4 + 2); });
    expect_refusal(FERRY_ERR_INVALID, "absent", [&] { program["absent"]; });
    expect_refusal(FERRY_ERR_INVALID, "nowhere.cl",
                   [&] { ferry::program::from_file(device, "nowhere.cl"); });
    expect_refusal(FERRY_ERR_LIMIT, "bytes",
                   [&] { ferry::array<float>(device, SIZE_MAX / 4 + 2).size(); });
}

} // namespace

int main()
{
    try {
        run();
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
