/* The algorithms, on packed arrays. */
#include "native.h"

/* An array's address, or else a formula. Its text stays the caller's. */
typedef struct values {
    void *address;
    const ferry_formula *formula;
    ferry_formula parsed;
    ferry_operand operands[FERRY_MAX_OPERANDS];
} values;

static bool read_operand(PyObject *tuple, ferry_operand *out)
{
    const char *name;
    ferry_type type;
    PyObject *value;
    size_t count;
    void *address;
    ferry_arg number;
    int kind;
    if (!PyArg_ParseTuple(tuple, "siiOO&", &name, &kind, &type, &value, to_size, &count) ||
        !(kind == FERRY_OPERAND_SCALAR ? to_number(value, &number) : to_address(value, &address)))
        return false;
    *out = kind == FERRY_OPERAND_SCALAR ? ferry_scalar(name, type, number)
           : kind == FERRY_OPERAND_EACH ? ferry_each(name, type, address)
                                        : ferry_table(name, type, address, count);
    return true;
}

/* The library refuses too many operands before it reads any. */
static int to_values(PyObject *object, void *out)
{
    values *v = out;
    PyObject *operands;
    *v = (values){.parsed.operands = v->operands};
    if (PyLong_Check(object))
        return to_address(object, &v->address);
    if (!PyArg_ParseTuple(object, "ssO!", &v->parsed.text, &v->parsed.prelude, &PyTuple_Type,
                          &operands))
        return false;
    v->formula = &v->parsed;
    v->parsed.operand_count = (size_t)PyTuple_Size(operands);
    for (size_t k = 0; k < v->parsed.operand_count && k < FERRY_MAX_OPERANDS; k++)
        if (!read_operand(PyTuple_GetItem(operands, (Py_ssize_t)k), &v->operands[k]))
            return false;
    return true;
}

static int to_segments(PyObject *object, void *out)
{
    ferry_segments *segments = out;
    *segments = (ferry_segments){0};
    return PyArg_ParseTuple(object, "O&O&O&", to_size, &segments->count, to_size, &segments->length,
                            to_size, &segments->inner);
}

static size_t count_of(const ferry_segments *segments)
{
    return segments->count * segments->length * segments->inner;
}

static const ferry_segments *unless_whole(const ferry_segments *segments)
{
    return segments->count == 1 && segments->inner == 1 ? NULL : segments;
}

METHOD(map)
{
    values v;
    ferry_map_desc desc = {.formula = &v.parsed};
    return PyArg_ParseTuple(args, "O&O&O&i", to_address, &desc.dst, to_values, &v, to_size,
                            &desc.count, &desc.type)
               ? CALL(ferry_map(queue, &desc))
               : NULL;
}

METHOD(reduce)
{
    values v;
    ferry_segments segments;
    ferry_reduce_desc desc = {0};
    if (!PyArg_ParseTuple(args, "O&O&O&iii", to_address, &desc.dst, to_values, &v, to_segments,
                          &segments, &desc.type, &desc.dst_type, &desc.op))
        return NULL;
    desc.src = v.address;
    desc.formula = v.formula;
    desc.count = count_of(&segments);
    desc.segments = unless_whole(&segments);
    return CALL(ferry_reduce(queue, &desc));
}

METHOD(scan)
{
    ferry_segments segments;
    ferry_scan_desc desc = {0};
    if (!PyArg_ParseTuple(args, "O&O&O&iii", to_address, &desc.dst, to_address, &desc.src,
                          to_segments, &segments, &desc.type, &desc.dst_type, &desc.op))
        return NULL;
    desc.count = count_of(&segments);
    desc.segments = unless_whole(&segments);
    return CALL(ferry_scan(queue, &desc));
}

METHOD(select)
{
    values v;
    ferry_select_desc desc = {0};
    if (!PyArg_ParseTuple(args, "O&O&O&O&O&O&", to_address, &desc.dst, to_address, &desc.src,
                          to_size, &desc.count, to_size, &desc.elem_bytes, to_values, &v,
                          to_address, &desc.kept))
        return NULL;
    desc.flags = v.address;
    desc.formula = v.formula;
    return CALL(ferry_select(queue, &desc));
}

METHOD(sort)
{
    ferry_segments rows;
    ferry_sort_desc desc = {0};
    int descending;
    if (!PyArg_ParseTuple(args, "O&O&O&ipO&O&O&", to_address, &desc.dst, to_address, &desc.src,
                          to_segments, &rows, &desc.type, &descending, to_address, &desc.dst_values,
                          to_size, &desc.value_bytes, to_size, &desc.keep))
        return NULL;
    desc.descending = descending;
    desc.count = count_of(&rows);
    desc.segments = unless_whole(&rows);
    return CALL(ferry_sort(queue, &desc));
}

METHOD(count_values)
{
    ferry_histogram_desc desc = {0};
    if (!PyArg_ParseTuple(args, "O&O&O&iO&", to_address, &desc.dst, to_address, &desc.src, to_size,
                          &desc.count, &desc.type, to_size, &desc.bins))
        return NULL;
    desc.upper = (double)desc.bins;
    return CALL(ferry_histogram(queue, &desc));
}

METHOD(pack)
{
    size_t shape[FERRY_MAX_DIMS], strides[FERRY_MAX_DIMS];
    PyObject *shape_given, *strides_given;
    ferry_permute_desc desc = {.shape = shape, .src_strides = (ptrdiff_t *)strides};
    if (!PyArg_ParseTuple(args, "O&O&O&O!O!", to_address, &desc.dst, to_address, &desc.src, to_size,
                          &desc.elem_bytes, &PyTuple_Type, &shape_given, &PyTuple_Type,
                          &strides_given) ||
        read_sizes(shape_given, shape, FERRY_MAX_DIMS) < 0 ||
        read_sizes(strides_given, strides, FERRY_MAX_DIMS) < 0)
        return NULL;
    desc.dims = (unsigned)PyTuple_Size(shape_given);
    return CALL(ferry_permute(queue, &desc));
}

METHOD(correlate)
{
    size_t radius[3] = {0};
    PyObject *shape_given, *radius_given;
    ferry_correlate_desc desc = {0};
    int separable;
    if (!PyArg_ParseTuple(args, "O&O&iiO!O&O!piO&", to_address, &desc.dst, to_address, &desc.src,
                          &desc.type, &desc.dst_type, &PyTuple_Type, &shape_given, to_size,
                          &desc.channels, &PyTuple_Type, &radius_given, &separable, &desc.border,
                          to_address, &desc.weights) ||
        read_sizes(shape_given, desc.shape, 3) < 0 || read_sizes(radius_given, radius, 3) < 0)
        return NULL;
    desc.dims = (unsigned)PyTuple_Size(shape_given);
    desc.separable = separable;
    for (size_t axis = 0; axis < 3; axis++)
        desc.radius[axis] = (unsigned)Py_MIN(radius[axis], UINT_MAX);
    return CALL(ferry_correlate(queue, &desc));
}

PyMethodDef algorithm_methods[] = {
    ENTRY(map),          ENTRY(reduce), ENTRY(scan),      ENTRY(select), ENTRY(sort),
    ENTRY(count_values), ENTRY(pack),   ENTRY(correlate), {0},
};
