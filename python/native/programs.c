/* Users' programs and their launches. */
#include "native.h"

static const char program_name[] = "ferry_program";

static void destroy_program(PyObject *capsule)
{
    ferry_program *program = PyCapsule_GetPointer(capsule, program_name);
    leave_python();
    ferry_program_destroy(program);
    return_to_python(FERRY_OK);
}

METHOD(build)
{
    const char *defines[FERRY_MAX_DEFINES];
    ferry_program_desc desc = {.defines = defines};
    PyObject *defines_given;
    int fast_math;
    ferry_program *program;
    if (!PyArg_ParseTuple(args, "zzO!p", &desc.code, &desc.path, &PyTuple_Type, &defines_given,
                          &fast_math))
        return NULL;
    desc.fast_math = fast_math;
    desc.define_count = (size_t)PyTuple_Size(defines_given);
    for (size_t i = 0; i < desc.define_count && i < FERRY_MAX_DEFINES; i++)
        if (!PyArg_Parse(PyTuple_GetItem(defines_given, (Py_ssize_t)i), "s", &defines[i]))
            return NULL;
    if (!SUCCEEDS(ferry_program_create(device, &desc, &program)))
        return NULL;
    return Py_BuildValue("NN", PyCapsule_New(program, program_name, destroy_program),
                         PyUnicode_FromFormat("%s", ferry_program_log(program)));
}

METHOD(find_kernel)
{
    PyObject *capsule;
    const char *name;
    ferry_kernel *kernel;
    if (!PyArg_ParseTuple(args, "Os", &capsule, &name))
        return NULL;
    ferry_program *program = PyCapsule_GetPointer(capsule, program_name);
    return program && SUCCEEDS(ferry_program_kernel(program, name, &kernel))
               ? PyLong_FromVoidPtr(kernel)
               : NULL;
}

static PyObject *as_bytes(ferry_arg arg)
{
    return PyBytes_FromStringAndSize((const char *)&arg, sizeof arg);
}

#define NUMBER_OF(enumerator, value, name, type, bytes, kind, ...) \
    [enumerator] =                                                 \
        ((enumerator) == FERRY_BF16 ? FERRY_NUMBER_BFLOAT : FERRY_NUMBER_##kind) + (bytes),

METHOD(pointer_argument)
{
    static const uint32_t numbers[] = { FERRY_TYPES(NUMBER_OF) };
    void *address;
    ferry_type type;
    if (!PyArg_ParseTuple(args, "O&i", to_address, &address, &type))
        return NULL;
    return as_bytes(ferry_make_ptr(address, ferry_type_bytes(type) ? numbers[type] : 0));
}

METHOD(local_argument)
{
    size_t bytes;
    return PyArg_ParseTuple(args, "O&", to_size, &bytes) ? as_bytes(ferry_arg_local(bytes)) : NULL;
}

/* False with no exception for an object that Python must convert first. */
static bool read_argument(PyObject *object, ferry_arg *out)
{
    static PyObject *attribute;
    if (PyLong_Check(object) || PyFloat_Check(object))
        return to_number(object, out);
    if (PyBytes_CheckExact(object)) {
        *out = ferry_arg_value((void *)PyBytes_AsString(object), (size_t)PyBytes_Size(object));
        return true;
    }
    attribute = attribute ? attribute : PyUnicode_InternFromString("_ferry_argument");
    PyObject *made = attribute ? PyObject_GetAttr(object, attribute) : NULL;
    bool is_made = made && PyBytes_Size(made) == sizeof *out;
    if (is_made)
        memcpy(out, PyBytes_AsString(made), sizeof *out);
    else if (PyErr_ExceptionMatches(PyExc_AttributeError))
        PyErr_Clear();
    Py_XDECREF(made);
    return is_made;
}

/* A number, or a tuple of one for each axis. */
static Py_ssize_t read_grid(const char *name, PyObject *object, size_t sizes[3])
{
    Py_ssize_t dims = 1;
    if (PyTuple_Check(object))
        dims = read_sizes(object, sizes, 3);
    else
        sizes[0] = (size_t)PyNumber_AsSsize_t(object, PyExc_OverflowError);
    if (!PyErr_Occurred() && (dims == 0 || (sizes[0] | sizes[1] | sizes[2]) > PY_SSIZE_T_MAX))
        PyErr_Format(PyExc_ValueError, "%s is %R, and must be 1 to 3 sizes.", name, object);
    return PyErr_Occurred() ? -1 : dims;
}

METHOD(launch)
{
    ferry_kernel *kernel;
    PyObject *given, *items, *group;
    ferry_arg arguments[FERRY_MAX_ARGS];
    ferry_launch_desc desc = {.args = arguments};
    if (!PyArg_ParseTuple(args, "O&O!OO", to_address, &kernel, &PyTuple_Type, &given, &items,
                          &group))
        return NULL;
    Py_ssize_t dims = read_grid("items", items, desc.items);
    if (dims < 0 || (group != Py_None && read_grid("group", group, desc.group) < 0))
        return NULL;
    desc.dims = (unsigned)dims;
    desc.arg_count = (size_t)PyTuple_Size(given);
    for (size_t i = 0; i < desc.arg_count && i < FERRY_MAX_ARGS; i++)
        if (!read_argument(PyTuple_GetItem(given, (Py_ssize_t)i), &arguments[i]))
            return PyErr_Occurred() ? NULL : Py_NewRef(Py_False);
    return SUCCEEDS(ferry_launch(queue, kernel, &desc)) ? Py_NewRef(Py_True) : NULL;
}

PyMethodDef program_methods[] = {
    ENTRY(build),          ENTRY(find_kernel), ENTRY(pointer_argument),
    ENTRY(local_argument), ENTRY(launch),      {0},
};
