/* The C half of the package: each function is one call of the library, with addresses as integers.
 * ferry/_native.pyi gives their parameters. */
#ifndef FERRY_PYTHON_NATIVE_H
#define FERRY_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <ferry/ferry.h>
#include <stdlib.h>
#include <string.h>

/* The process's one device, once it is open. */
extern ferry_device *device;
extern ferry_queue *queue;

extern PyMethodDef algorithm_methods[], dlpack_methods[], program_methods[];

/* Any call may wait or compile, so none holds the GIL. One that fails raises its exception. */
void leave_python(void);
bool return_to_python(ferry_status status);
#define SUCCEEDS(call) (leave_python(), return_to_python(call))
#define CALL(call) (SUCCEEDS(call) ? Py_NewRef(Py_None) : NULL)

/* Converters for "O&". */
int to_address(PyObject *object, void *out);
int to_size(PyObject *object, void *out);
int to_number(PyObject *object, void *out); /* an int or a float, as a ferry_arg */

/* Reads a tuple of up to `room` sizes. Returns their count, or -1 with an exception raised. */
Py_ssize_t read_sizes(PyObject *tuple, size_t *out, Py_ssize_t room);

#define METHOD(name) static PyObject *py_##name(PyObject *Py_UNUSED(module), PyObject *args)
#define ENTRY(name)                          \
    {                                        \
#name, py_##name, METH_VARARGS, NULL \
    }

#endif
