/* What the application holds in place of an object's address: a place in a table, and how often
 * that has been used. So a destroyed handle never comes to mean another object.
 *
 * A handle is odd. The library's own calls pass the objects themselves, which mean themselves. */
#ifndef FERRY_CORE_BASE_HANDLE_H
#define FERRY_CORE_BASE_HANDLE_H

#include "error.h"

typedef enum ferry_handle_kind {
    FERRY_HANDLE_DEVICE = 1,
    FERRY_HANDLE_QUEUE,
    FERRY_HANDLE_EVENT,
    FERRY_HANDLE_BUFFER,
    FERRY_HANDLE_IMAGE,
    FERRY_HANDLE_PROGRAM,
    FERRY_HANDLE_KERNEL,
    FERRY_HANDLE_SEQUENCE,
} ferry_handle_kind;

/* NULL, with the thread's message set, for lack of memory. */
void *ferry_handle_issue(ferry_handle_kind kind, void *object);

/* NULL for NULL, and for a handle that is revoked or of another kind. */
void *ferry_handle_object(ferry_handle_kind kind, const void *handle);

/* The same, and of several calls only one gets the object. */
void *ferry_handle_revoke(ferry_handle_kind kind, const void *handle);

void ferry_handle_refuse(const char *call, const char *name, ferry_handle_kind kind,
                         const void *handle);

/* A struct that the application reads must be its own handle. So it is listed while it lives. */
typedef struct ferry_loan {
    struct ferry_loan *next;
    const void *lent;
} ferry_loan;

void ferry_loan_begin(ferry_loan *loan, const void *lent);

/* NULL if that is not on loan. */
ferry_loan *ferry_loan_end(const void *lent);

/* Puts the object in place of a parameter's handle, or returns from the caller. */
#define FERRY_RESOLVE(kind, handle)                                              \
    do {                                                                         \
        void *object_ = ferry_handle_object(FERRY_HANDLE_##kind, handle);        \
        if (!object_) {                                                          \
            ferry_handle_refuse(__func__, #handle, FERRY_HANDLE_##kind, handle); \
            return FERRY_ERR_INVALID;                                            \
        }                                                                        \
        (handle) = object_;                                                      \
    } while (0)

#endif
