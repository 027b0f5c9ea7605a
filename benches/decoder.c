/* The peer of `unchecked` in decoder.rs: the hub with a zero base, then its slot. */

#include <stdint.h>

/* Offsets in src/config/tables/hotcore.tsv. decoder.rs checks that both sides agree. */
enum { NARROW_KLASS = 8, KLASS_SHIFT = 3, GRAAL_NODE_CLASS = 456 };

/* A VM's address has 64 bits on either CPU, as `Address` has. */
uint64_t c_node_class(uint64_t node)
{
    uintptr_t hub = (uintptr_t)*(const uint32_t *)((uintptr_t)node + NARROW_KLASS) << KLASS_SHIFT;
    return *(const uint64_t *)(hub + GRAAL_NODE_CLASS);
}
