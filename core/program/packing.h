/* What cache entries and bundles are made of: little-endian numbers of 8 bytes, texts that end in a
 * NUL, and binaries. docs/bundles.md has the layout. Nothing here touches a file. */
#ifndef FERRY_CORE_PROGRAM_PACKING_H
#define FERRY_CORE_PROGRAM_PACKING_H

#include "backend/binary.h"
#include "base/writer.h"

/* A file begins with its magic of 8 bytes, its version, its size, and a checksum of the rest. */
enum { FERRY_PACK_HEAD_BYTES = 32 };

/* The stream, or NULL for lack of memory. Either way ferry_pack_end follows. */
FILE *ferry_pack_begin(ferry_writer *writer, const char *magic, uint64_t version);
void ferry_pack_number(FILE *out, uint64_t number);
void ferry_pack_text(FILE *out, const char *text);
void ferry_pack_binary(FILE *out, const ferry_binary *binary);

/* The bytes, for the caller to free, or NULL for lack of memory. */
void *ferry_pack_end(ferry_writer *writer, size_t *size);

/* Sets the size and the checksum, if the bytes are long enough to have them. */
void ferry_pack_seal(void *bytes, size_t size);

/* After a failure, which sets the thread's message, it gives zeros and empty texts. */
typedef struct ferry_unpacker {
    const char *at;
    size_t left;
    ferry_status status;
} ferry_unpacker;

/* Takes any bytes. A message reads "it is ...". A version other than this one is
 * FERRY_ERR_UNSUPPORTED, and any other fault FERRY_ERR_COMPILE. */
ferry_unpacker ferry_unpack_begin(const void *bytes, size_t size, const char *magic,
                                  uint64_t version);
uint64_t ferry_unpack_number(ferry_unpacker *from);
const char *ferry_unpack_text(ferry_unpacker *from);

/* Fills an empty binary, which the caller releases whether or not that succeeds. */
void ferry_unpack_binary(ferry_unpacker *from, ferry_binary *binary);
ferry_status ferry_unpack_end(ferry_unpacker *from);

#endif
