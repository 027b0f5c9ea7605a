/* hotcore for C: HotSpot's tables, objects and node classes, SPARC's kinds, and typed frames.
 *
 * Nothing allocates, locks or keeps global state. A function that returns hotcore_status also
 * fills in `error` when it fails. `error` may be null; any other null pointer is an error unless
 * its function says otherwise. A pointer that is not null must be valid and aligned for its type,
 * names end in NUL, and outputs overlap nothing. Objects and klasses are addresses in the VM. */

#ifndef HOTCORE_H
#define HOTCORE_H

/* Generated from capi/src by `cargo xtask capi`. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The most slots in a descriptor.
#define HOTCORE_MAX_SLOTS 256

// The most arguments in a frame.
#define HOTCORE_MAX_ARGUMENTS 64

// How a call ended.
typedef enum {
  // It succeeded.
  HOTCORE_STATUS_OK,
  // An argument is null, out of range or not initialised.
  HOTCORE_STATUS_ARGUMENT,
  // There is no such table, row, field, element or slot.
  HOTCORE_STATUS_NOT_FOUND,
  // The VM's memory cannot be read at some address.
  HOTCORE_STATUS_MEMORY,
  // The bytes are not the file, tables, object or klass that they should be.
  HOTCORE_STATUS_DAMAGED,
  // The object or slot is of another type.
  HOTCORE_STATUS_WRONG_TYPE,
  // The caller's storage is too small.
  HOTCORE_STATUS_FULL,
  // Division by zero, or an operation that these kinds lack.
  HOTCORE_STATUS_ARITHMETIC,
} hotcore_status;

// The lock state in a mark word.
typedef enum {
  HOTCORE_LOCK_UNLOCKED,
  HOTCORE_LOCK_BIASABLE,
  HOTCORE_LOCK_BIASED,
  HOTCORE_LOCK_LOCKED,
  HOTCORE_LOCK_INFLATED,
  HOTCORE_LOCK_MARKED,
} hotcore_lock;

// A VM's architecture.
typedef enum {
  HOTCORE_ARCH_SPARC,
  HOTCORE_ARCH_AMD64,
  HOTCORE_ARCH_AARCH64,
  HOTCORE_ARCH_S390X,
  HOTCORE_ARCH_PPC64LE,
  HOTCORE_ARCH_I386,
} hotcore_arch;

// What a row of the tables describes.
typedef enum {
  HOTCORE_ROW_KIND_OFFSET,
  HOTCORE_ROW_KIND_STATIC,
  HOTCORE_ROW_KIND_TYPE,
  HOTCORE_ROW_KIND_CONSTANT,
  HOTCORE_ROW_KIND_FLAG,
} hotcore_row_kind;

// JVMCI's SPARC kinds.
typedef enum {
  HOTCORE_KIND_BYTE,
  HOTCORE_KIND_HWORD,
  HOTCORE_KIND_WORD,
  HOTCORE_KIND_XWORD,
  HOTCORE_KIND_SINGLE,
  HOTCORE_KIND_DOUBLE,
  HOTCORE_KIND_QUAD,
  HOTCORE_KIND_V32_BYTE,
  HOTCORE_KIND_V32_HWORD,
  HOTCORE_KIND_V64_BYTE,
  HOTCORE_KIND_V64_HWORD,
  HOTCORE_KIND_V64_WORD,
  HOTCORE_KIND_V64_SINGLE,
} hotcore_kind;

// Truffle's slot kinds.
typedef enum {
  HOTCORE_SLOT_KIND_ILLEGAL,
  HOTCORE_SLOT_KIND_OBJECT,
  HOTCORE_SLOT_KIND_LONG,
  HOTCORE_SLOT_KIND_INT,
  HOTCORE_SLOT_KIND_DOUBLE,
  HOTCORE_SLOT_KIND_FLOAT,
  HOTCORE_SLOT_KIND_BOOLEAN,
  HOTCORE_SLOT_KIND_BYTE,
} hotcore_slot_kind;

// A VM's memory, bound to its tables.
typedef struct {
  uint64_t opaque[384];
} hotcore_vm;

// A field's or an element's value.
typedef struct {
  // A number extended as Java would, a float's IEEE bits, or an object's address.
  uint64_t bits;
  // One of the descriptors Z, B, C, S, I, J, F and D, or L for any reference.
  char descriptor;
} hotcore_value;

// A field of an object.
typedef struct {
  hotcore_value value;
  // The klass that declares it.
  uint64_t holder;
  // Its offset in the object, or for a static in the holder's mirror.
  uint64_t offset;
  bool is_static;
} hotcore_field;

// Why a call failed.
typedef struct {
  // What the call returned.
  hotcore_status status;
  // One line of UTF-8 that ends in NUL, cut short if need be.
  char text[188];
} hotcore_error;

// A field that was found by name. It holds for its VM, for as long as its class stays loaded.
typedef struct {
  uint64_t opaque[4];
} hotcore_bound_field;

// The slots of a function's frames.
typedef struct {
  uint64_t opaque[520];
} hotcore_descriptor;

// A stack of frames. It must not be copied.
typedef struct {
  uint64_t opaque[4];
} hotcore_stack;

// Room for an argument or a slot. A frame takes one more.
typedef struct {
  uint64_t opaque[2];
} hotcore_cell;

// A value of some `hotcore_slot_kind`, with bits as in `hotcore_value`.
typedef struct {
  uint32_t kind;
  uint64_t bits;
} hotcore_tagged;

// A slot of a Truffle frame in a heap.
typedef struct {
  uint32_t index;
  // The `hotcore_slot_kind` in the descriptor.
  uint32_t kind;
  // The object that names it.
  uint64_t identifier;
  hotcore_tagged value;
} hotcore_truffle_slot;

// What JVMCI says of a kind.
typedef struct {
  char name[16];
  uint32_t bytes;
  uint32_t alignment;
  // The `hotcore_kind` of one lane.
  uint32_t scalar;
  uint32_t lanes;
  uint32_t registers;
  bool is_integer;
  // True of every vector too.
  bool is_float;
  char type_char;
} hotcore_facts;

// The bits of a value of some `hotcore_kind`. Only QUAD uses `high`.
typedef struct {
  uint32_t kind;
  uint64_t high;
  uint64_t low;
} hotcore_bits;

// An operation's result, with flags as the CCR and the FSR hold them. Those it does not set are 0.
typedef struct {
  hotcore_bits value;
  uint8_t ccr;
  uint8_t cexc;
  uint8_t fcc;
} hotcore_outcome;

// An operation that was found by name.
typedef struct {
  uint64_t opaque[2];
} hotcore_op;

// One input or successor of a node. A list gives one for each of its members.
typedef struct {
  // The name of its field.
  char name[128];
  // The node that it leads to, or 0.
  uint64_t target;
  bool is_successor;
} hotcore_edge;

// An object's header.
typedef struct {
  // The mark word as it lies.
  uint64_t mark;
  uint64_t klass;
  // The object's size in bytes.
  uint64_t size;
  hotcore_lock lock;
  // The identity hash, or 0 if it has none.
  uint32_t hash;
  // The collector's age, or -1 if the header does not show it.
  int32_t age;
} hotcore_header;

// The shape of an array.
typedef struct {
  uint32_t length;
  uint32_t first_offset;
  uint32_t element_size;
} hotcore_array;

// The offsets, sizes and constants of a VM.
typedef struct {
  uint64_t opaque[8];
} hotcore_tables;

// One row of the tables.
typedef struct {
  // The offset, the static's address, the type's size, or the constant's or flag's value.
  uint64_t number;
  // A scalar static's value, if `has_value`.
  uint64_t value;
  bool has_value;
} hotcore_row;

// Room for one of a snapshot's segments.
typedef struct {
  uint64_t opaque[5];
} hotcore_segment;

// Copies 1, 2, 4 or 8 bytes, as they lie, from an aligned address of the VM. False if it cannot.
typedef bool (*hotcore_reader)(void *context, uint64_t address, void *out, size_t size);

// The FSR's `rd`, and the GSR's scale and offset.
typedef struct {
  uint8_t rounding;
  uint8_t scale;
  uint8_t offset;
} hotcore_modes;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The field of that name that the object's class declares, or else its nearest superclass.
//
// It compares names at each call. In a loop, use `hotcore_field_bind` and `hotcore_field_read`.
hotcore_status hotcore_object_field(const hotcore_vm *vm,
                                    uint64_t object,
                                    const char *name,
                                    hotcore_field *out,
                                    hotcore_error *error);

// Finds the field of that name in a klass or its nearest superclass, for `hotcore_field_read`.
hotcore_status hotcore_field_bind(hotcore_bound_field *field,
                                  const hotcore_vm *vm,
                                  uint64_t klass,
                                  const char *name,
                                  hotcore_error *error);

// A bound field's value in an object. One whose class lacks the field is of the wrong type.
hotcore_status hotcore_field_read(const hotcore_vm *vm,
                                  const hotcore_bound_field *field,
                                  uint64_t object,
                                  hotcore_value *out,
                                  hotcore_error *error);

// Makes a descriptor with no slots.
hotcore_status hotcore_descriptor_init(hotcore_descriptor *descriptor, hotcore_error *error);

// The slot with this identifier. If there is none, it is added with this `hotcore_slot_kind`.
hotcore_status hotcore_descriptor_slot(hotcore_descriptor *descriptor,
                                       uint64_t identifier,
                                       uint32_t kind,
                                       size_t *out,
                                       hotcore_error *error);

// Makes an empty stack in `count` cells, which must outlive it.
//
// `count` is one more than the capacity, which is 16, 64, 256, 1024, 4096, 16384 or 65536.
hotcore_status hotcore_stack_init(hotcore_stack *stack,
                                  hotcore_cell *cells,
                                  size_t count,
                                  hotcore_error *error);

// Pushes a frame whose slots hold null. `arguments` may be null if `count` is 0.
hotcore_status hotcore_frame_push(hotcore_stack *stack,
                                  const hotcore_descriptor *descriptor,
                                  const hotcore_tagged *arguments,
                                  size_t count,
                                  hotcore_error *error);

// Pops the top frame.
hotcore_status hotcore_frame_pop(hotcore_stack *stack, hotcore_error *error);

// An argument of the top frame.
hotcore_status hotcore_frame_argument(hotcore_stack *stack,
                                      size_t index,
                                      hotcore_tagged *out,
                                      hotcore_error *error);

// Sets and tags a slot of the top frame. The Illegal kind clears it.
hotcore_status hotcore_frame_set(hotcore_stack *stack,
                                 size_t slot,
                                 hotcore_tagged value,
                                 hotcore_error *error);

// A slot of the top frame, whatever its tag.
hotcore_status hotcore_frame_value(hotcore_stack *stack,
                                   size_t slot,
                                   hotcore_tagged *out,
                                   hotcore_error *error);

// The bits in a slot of the top frame, which must be tagged with this `hotcore_slot_kind`.
hotcore_status hotcore_frame_get(hotcore_stack *stack,
                                 size_t slot,
                                 uint32_t kind,
                                 uint64_t *out,
                                 hotcore_error *error);

// The slot at a position of a Truffle frame in a heap. Past the last, it is not found.
hotcore_status hotcore_truffle_frame_slot(const hotcore_vm *vm,
                                          uint64_t frame,
                                          size_t position,
                                          hotcore_truffle_slot *out,
                                          hotcore_error *error);

// Stores every slot of a Truffle frame in `slots`, and their number in `out`.
//
// It looks the frame's classes up once, where `hotcore_truffle_frame_slot` does so for each slot.
hotcore_status hotcore_truffle_frame_slots(const hotcore_vm *vm,
                                           uint64_t frame,
                                           hotcore_truffle_slot *slots,
                                           size_t capacity,
                                           size_t *out,
                                           hotcore_error *error);

// The facts of a `hotcore_kind`.
hotcore_status hotcore_kind_facts(uint32_t kind, hotcore_facts *out, hotcore_error *error);

// Applies an operation of `hotcore calc`, such as "add". `second` is null if it takes one operand.
hotcore_status hotcore_apply(const char *op,
                             const hotcore_bits *first,
                             const hotcore_bits *second,
                             hotcore_modes modes,
                             hotcore_outcome *out,
                             hotcore_error *error);

// Finds an operation of `hotcore calc` by its name, once, for `hotcore_op_apply`.
hotcore_status hotcore_op_bind(hotcore_op *op, const char *name, hotcore_error *error);

// As `hotcore_apply`, with no name to look up.
hotcore_status hotcore_op_apply(const hotcore_op *op,
                                const hotcore_bits *first,
                                const hotcore_bits *second,
                                hotcore_modes modes,
                                hotcore_outcome *out,
                                hotcore_error *error);

// The reader for a VM in this address space. It follows plain pointers, so a wild one traps.
bool hotcore_read_raw(void *_context, uint64_t address, void *out, size_t size);

// The address of a node's `NodeClass` object.
hotcore_status hotcore_node_class(const hotcore_vm *vm,
                                  uint64_t node,
                                  uint64_t *out,
                                  hotcore_error *error);

// A node's id in its graph.
hotcore_status hotcore_node_id(const hotcore_vm *vm,
                               uint64_t node,
                               int32_t *out,
                               hotcore_error *error);

// The short name of a node's class.
hotcore_status hotcore_node_name(const hotcore_vm *vm,
                                 uint64_t node,
                                 char *text,
                                 size_t size,
                                 hotcore_error *error);

// Stores a node's inputs and then its successors in `edges`, and their number in `out`.
hotcore_status hotcore_node_edges(const hotcore_vm *vm,
                                  uint64_t node,
                                  hotcore_edge *edges,
                                  size_t capacity,
                                  size_t *out,
                                  hotcore_error *error);

// Decodes an object's header.
hotcore_status hotcore_object_header(const hotcore_vm *vm,
                                     uint64_t object,
                                     hotcore_header *out,
                                     hotcore_error *error);

// A klass's name, as `Class.getName` gives it.
hotcore_status hotcore_klass_name(const hotcore_vm *vm,
                                  uint64_t klass,
                                  char *text,
                                  size_t size,
                                  hotcore_error *error);

// A klass's superclass, or 0 if it has none.
hotcore_status hotcore_klass_super(const hotcore_vm *vm,
                                   uint64_t klass,
                                   uint64_t *out,
                                   hotcore_error *error);

// Whether `klass` is, extends or implements `other`.
hotcore_status hotcore_klass_is_subtype(const hotcore_vm *vm,
                                        uint64_t klass,
                                        uint64_t other,
                                        bool *out,
                                        hotcore_error *error);

// An array's length and layout.
hotcore_status hotcore_array_shape(const hotcore_vm *vm,
                                   uint64_t array,
                                   hotcore_array *out,
                                   hotcore_error *error);

// An array's element.
hotcore_status hotcore_array_element(const hotcore_vm *vm,
                                     uint64_t array,
                                     uint32_t index,
                                     hotcore_value *out,
                                     hotcore_error *error);

// A string in UTF-8, with Java's escapes for backslashes, controls and lone surrogates.
hotcore_status hotcore_string_text(const hotcore_vm *vm,
                                   uint64_t string,
                                   char *text,
                                   size_t size,
                                   hotcore_error *error);

// Bare-metal firmware defines this. It is called only for a bug in hotcore, and never returns.
extern void hotcore_panic(const char *message) __attribute__((noreturn));

// The bundled const table for a `hotcore_arch` and a JDK release. It describes one build.
hotcore_status hotcore_tables_const(hotcore_tables *tables,
                                    uint32_t arch,
                                    uint32_t release,
                                    hotcore_error *error);

// Tables from the text that `hotcore fields` prints, which must outlive them.
hotcore_status hotcore_tables_parse(hotcore_tables *tables,
                                    const char *text,
                                    size_t length,
                                    hotcore_error *error);

// The row of a `hotcore_row_kind` with a name such as "Klass::_name".
hotcore_status hotcore_tables_find(const hotcore_tables *tables,
                                   uint32_t kind,
                                   const char *name,
                                   hotcore_row *out,
                                   hotcore_error *error);

// A value as Java prints it; a reference as its address, or "null".
hotcore_status hotcore_value_text(const hotcore_value *value,
                                  char *text,
                                  size_t size,
                                  hotcore_error *error);

// Opens an unpacked snapshot. Its bytes, and the `capacity` segments, must outlive `vm`.
hotcore_status hotcore_open_snapshot(hotcore_vm *vm,
                                     const void *bytes,
                                     size_t length,
                                     hotcore_segment *segments,
                                     size_t capacity,
                                     hotcore_error *error);

// Opens a VM of a `hotcore_arch` through a reader, such as `hotcore_read_raw`.
//
// The tables must be that run's own, since they hold its addresses. `context` may be null.
hotcore_status hotcore_open_memory(hotcore_vm *vm,
                                   uint32_t arch,
                                   const hotcore_tables *tables,
                                   hotcore_reader read,
                                   void *context,
                                   hotcore_error *error);

// The VM's own tables.
hotcore_status hotcore_vm_tables(const hotcore_vm *vm,
                                 hotcore_tables *tables,
                                 hotcore_error *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HOTCORE_H */
