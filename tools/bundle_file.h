/* Writing a bundle, as it is or as a C header, and the rule that says what it depends on. */
#ifndef FERRY_TOOLS_BUNDLE_FILE_H
#define FERRY_TOOLS_BUNDLE_FILE_H

#include <ferry/ferry.h>

/* A path that ends in .h gets a header. `depfile` may be NULL. A failure is printed, and leaves the
 * files that were there. */
bool bundle_file_write(const ferry_bundle *bundle, const char *path, const char *depfile);

#endif
