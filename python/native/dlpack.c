/* DLPack's capsules, of version 1 and of the unversioned form before it. */
#include "native.h"

enum { MAX_AXES = 64, READ_ONLY = 1 };

/* The specification fixes these three layouts. */
typedef struct tensor {
    void *data;
    int32_t device_type, device_id, dims;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* in elements; no strides for a packed array */
    uint64_t byte_offset;
} tensor;

typedef struct unversioned {
    tensor tensor;
    void *context;
    void (*deleter)(struct unversioned *);
} unversioned;

typedef struct versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct versioned *);
    uint64_t flags;
    tensor tensor;
} versioned;

typedef struct loan {
    union {
        unversioned unversioned;
        versioned versioned;
    };
    size_t shape[MAX_AXES], strides[MAX_AXES];
} loan;

static const char unversioned_name[] = "dltensor", versioned_name[] = "dltensor_versioned";

/* A consumer may call this on any thread, and after Python has ended. */
static void end_loan(void *ended, PyObject *owner)
{
    if (Py_IsInitialized()) {
        PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(owner);
        PyGILState_Release(state);
    }
    free(ended);
}

static void delete_unversioned(unversioned *self)
{
    end_loan(self, self->context);
}

static void delete_versioned(versioned *self)
{
    end_loan(self, self->context);
}

/* A consumer renames the capsule, and then calls the deleter itself. */
static void delete_unless_taken(PyObject *capsule)
{
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (PyCapsule_IsValid(capsule, versioned_name)) {
        versioned *held = PyCapsule_GetPointer(capsule, versioned_name);
        if (held->deleter)
            held->deleter(held);
    } else if (PyCapsule_IsValid(capsule, unversioned_name)) {
        unversioned *held = PyCapsule_GetPointer(capsule, unversioned_name);
        if (held->deleter)
            held->deleter(held);
    }
    PyErr_Restore(type, value, traceback);
}

METHOD(lend)
{
    PyObject *owner, *shape, *strides;
    tensor t = {.lanes = 1};
    int is_versioned;
    unsigned long long flags;
    loan made;
    if (!PyArg_ParseTuple(args, "OO&(ii)(bb)O!O!pK", &owner, to_address, &t.data, &t.device_type,
                          &t.device_id, &t.code, &t.bits, &PyTuple_Type, &shape, &PyTuple_Type,
                          &strides, &is_versioned, &flags) ||
        read_sizes(shape, made.shape, MAX_AXES) < 0 ||
        read_sizes(strides, made.strides, MAX_AXES) < 0)
        return NULL;
    loan *kept = malloc(sizeof *kept);
    if (!kept)
        return PyErr_NoMemory();
    t.dims = (int32_t)PyTuple_Size(shape);
    t.shape = (int64_t *)kept->shape;
    t.strides = (int64_t *)kept->strides;
    if (is_versioned)
        made.versioned = (versioned){1, 0, Py_NewRef(owner), delete_versioned, flags, t};
    else
        made.unversioned = (unversioned){t, Py_NewRef(owner), delete_unversioned};
    *kept = made;
    PyObject *capsule =
        PyCapsule_New(kept, is_versioned ? versioned_name : unversioned_name, delete_unless_taken);
    if (!capsule)
        end_loan(kept, owner);
    return capsule;
}

static PyObject *tuple_of(const int64_t *numbers, int32_t count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int32_t i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* The tensor moves into a capsule of Ferry's own, whose end calls the producer's deleter. */
METHOD(borrow)
{
    PyObject *capsule;
    if (!PyArg_ParseTuple(args, "O", &capsule))
        return NULL;
    bool is_versioned = PyCapsule_IsValid(capsule, versioned_name);
    const char *name = is_versioned ? versioned_name : unversioned_name;
    void *held = PyCapsule_GetPointer(capsule, name);
    const versioned *newer = held;
    if (!held)
        return NULL;
    if (is_versioned && newer->major != 1)
        return PyErr_Format(PyExc_BufferError, "the array has DLPack %u, and Ferry reads 1.",
                            newer->major);
    const tensor *t = is_versioned ? &newer->tensor : held;
    PyObject *owner = PyCapsule_New(held, name, delete_unless_taken);
    if (!owner)
        return NULL;
    PyCapsule_SetName(capsule, is_versioned ? "used_dltensor_versioned" : "used_dltensor");
    return Py_BuildValue("NK(iii)NNN", owner,
                         (unsigned long long)(uintptr_t)t->data + t->byte_offset, t->code, t->bits,
                         t->lanes, tuple_of(t->shape, t->dims),
                         t->strides ? tuple_of(t->strides, t->dims) : Py_NewRef(Py_None),
                         PyBool_FromLong(is_versioned && newer->flags & READ_ONLY));
}

PyMethodDef dlpack_methods[] = {ENTRY(lend), ENTRY(borrow), {0}};
