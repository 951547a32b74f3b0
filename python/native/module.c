/* The module, its device and its memory. */
#include "native.h"

ferry_device *device;
ferry_queue *queue;

static _Thread_local PyThreadState *thread;

void leave_python(void)
{
    thread = PyEval_SaveThread();
}

bool return_to_python(ferry_status status)
{
    PyEval_RestoreThread(thread);
    if (status == FERRY_OK)
        return true;
    PyObject *errors = PyImport_ImportModule("ferry._errors");
    PyObject *type = errors ? PyObject_CallMethod(errors, "of_status", "i", (int)status) : NULL;
    if (type)
        PyErr_Format(type, "%s", ferry_last_error());
    Py_XDECREF(type);
    Py_XDECREF(errors);
    return false;
}

int to_address(PyObject *object, void *out)
{
    *(void **)out = PyLong_AsVoidPtr(object);
    return !PyErr_Occurred();
}

int to_size(PyObject *object, void *out)
{
    *(size_t *)out = PyLong_AsSize_t(object);
    return !PyErr_Occurred();
}

int to_number(PyObject *object, void *out)
{
    int overflow = 0;
    *(ferry_arg *)out = PyLong_Check(object)
                            ? ferry_arg_int(PyLong_AsLongLongAndOverflow(object, &overflow))
                            : ferry_arg_float(PyFloat_AsDouble(object));
    if (overflow)
        *(ferry_arg *)out = ferry_arg_uint(PyLong_AsUnsignedLongLong(object));
    return !PyErr_Occurred();
}

Py_ssize_t read_sizes(PyObject *tuple, size_t *out, Py_ssize_t room)
{
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count > room)
        PyErr_Format(PyExc_ValueError, "%zd axes are too many: the limit is %zd.", count, room);
    for (Py_ssize_t i = 0; i < count && !PyErr_Occurred(); i++)
        out[i] = (size_t)PyNumber_AsSsize_t(PyTuple_GetItem(tuple, i), PyExc_OverflowError);
    return PyErr_Occurred() ? -1 : count;
}

METHOD(open_device)
{
    void *context = NULL, *native = NULL;
    ferry_device *opened;
    if (!PyArg_ParseTuple(args, "") || !SUCCEEDS(ferry_device_open(NULL, &opened)))
        return NULL;
    device = opened;
    queue = ferry_device_queue(device);
    const ferry_device_info *info = ferry_device_get_info(device);
    if (strcmp(info->backend, "cuda") == 0 &&
        !SUCCEEDS(ferry_device_native(device, &context, &native)))
        return NULL;
    return Py_BuildValue("(sssNNn)NNi", info->backend, info->selector, info->name,
                         PyBool_FromLong(info->is_gpu), PyBool_FromLong(info->has_f64),
                         (Py_ssize_t)info->memory_bytes, PyBool_FromLong(info->has_host_mem),
                         PyLong_FromVoidPtr(context), (int)(intptr_t)native);
}

METHOD(stream)
{
    void *stream;
    return PyArg_ParseTuple(args, "") && SUCCEEDS(ferry_queue_native(queue, &stream))
               ? PyLong_FromVoidPtr(stream)
               : NULL;
}

METHOD(finish)
{
    return PyArg_ParseTuple(args, "") ? CALL(ferry_queue_finish(queue)) : NULL;
}

METHOD(trim)
{
    return PyArg_ParseTuple(args, "") ? CALL(ferry_device_trim(device)) : NULL;
}

METHOD(allocate)
{
    size_t bytes;
    int on_host;
    void *address;
    return PyArg_ParseTuple(args, "O&p", to_size, &bytes, &on_host) &&
                   SUCCEEDS(ferry_alloc(device, on_host ? FERRY_MEM_HOST : FERRY_MEM_DEVICE, bytes,
                                        &address))
               ? PyLong_FromVoidPtr(address)
               : NULL;
}

METHOD(adopt)
{
    ferry_import_desc desc = {0};
    void *address;
    return PyArg_ParseTuple(args, "O&O&", to_address, &desc.native, to_size, &desc.bytes)
               ? CALL(ferry_import(device, &desc, &address))
               : NULL;
}

METHOD(knows)
{
    void *address, *native;
    size_t offset;
    return PyArg_ParseTuple(args, "O&", to_address, &address)
               ? PyBool_FromLong(ferry_memory_native(address, &native, &offset) == FERRY_OK)
               : NULL;
}

METHOD(free)
{
    void *address;
    return PyArg_ParseTuple(args, "O&", to_address, &address) ? CALL(ferry_free(address)) : NULL;
}

METHOD(copy)
{
    void *dst, *src;
    size_t bytes;
    return PyArg_ParseTuple(args, "O&O&O&", to_address, &dst, to_address, &src, to_size, &bytes)
               ? CALL(ferry_copy(queue, dst, src, bytes))
               : NULL;
}

static PyMethodDef methods[] = {
    ENTRY(open_device), ENTRY(stream), ENTRY(finish), ENTRY(trim), ENTRY(allocate),
    ENTRY(adopt),       ENTRY(knows),  ENTRY(free),   ENTRY(copy), {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ferry._native", .m_size = -1,
                                 .m_methods = methods};

#define TYPE_ITEM(enumerator, value, name, ...) {#name, enumerator},

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static const struct {
        const char *name;
        long value;
    } types[] = { FERRY_TYPES(TYPE_ITEM) };
    PyObject *module = PyModule_Create(&definition);
    bool has_failed = !module || PyModule_AddFunctions(module, algorithm_methods) ||
                      PyModule_AddFunctions(module, dlpack_methods) ||
                      PyModule_AddFunctions(module, program_methods) ||
                      PyModule_AddStringConstant(module, "version", ferry_version());
    for (size_t i = 0; i < sizeof types / sizeof *types && !has_failed; i++)
        has_failed = PyModule_AddIntConstant(module, types[i].name, types[i].value);
    if (has_failed)
        Py_CLEAR(module);
    return module;
}
