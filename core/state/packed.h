/* Values as bytes, for params and journals. A value's size is the same on every machine, since
 * the journal's limit depends on it. Numbers are kept by value: 2.0 is 2, and there is no -0. */
#ifndef GK_STATE_PACKED_H
#define GK_STATE_PACKED_H

#include "base/number.h"

/* Writes the value, unless `bytes` is NULL, and returns its size. */
size_t gk_pack(char *bytes, gk_value value);
/* Reads what gk_pack wrote and returns its size. A string points into `bytes`. */
size_t gk_unpack(const char *bytes, gk_value *value);

#endif
