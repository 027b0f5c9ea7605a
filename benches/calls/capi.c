/* Counts the instructions in each call of libhotcore.a, on the SPARC JDK 11 snapshot.
 * It is linked with the start-up code in examples/c. LONG_STRING is an address in that heap. */
#include "support.h"

static hotcore_vm vm;
static hotcore_segment segments[4096];
static char text[1 << 16];

static inline uint64_t tick(void) {
    uint64_t now;
    __asm__ volatile("rd %%tick, %0" : "=r"(now) : : "memory");
    return now;
}

/* A tick is 10 ns and an instruction 1024 ns. One instruction is the second read of the counter. */
static void print_row(const char *call, const char *input, uint64_t ticks) {
    for (char letter[2] = ""; *call != '('; print(letter)) letter[0] = *call++;
    print(*input ? ", " : "");
    print(input);
    print(" ");
    print(decimal((ticks * 10 + 512) / 1024 - 1));
    print("\n");
}

/* The first call fills any cache. */
#define ROW(call, input) do { \
        OK(call); \
        uint64_t start = tick(); \
        hotcore_status status = call; \
        uint64_t ticks = tick() - start; \
        OK(status); \
        print_row(#call, input, ticks); \
    } while (0)

static uint64_t klass_of(uint64_t object) {
    hotcore_header header;
    OK(hotcore_object_header(&vm, object, &header, &error));
    return header.klass;
}

static void objects(void) {
    uint64_t owl = address_of("owl"), node = address_of("graph.fib.17"), ints = address_of("ints");
    uint64_t string = address_of("latin1"), klass = klass_of(owl), deep = klass_of(node);
    uint64_t root = klass_of(address_of("hashed")), address;
    hotcore_header header;
    hotcore_field field;
    hotcore_array array;
    hotcore_value value;
    bool answer;
    ROW(hotcore_object_header(&vm, owl, &header, &error), "");
    ROW(hotcore_object_field(&vm, owl, "hoots", &field, &error), "its class's own");
    ROW(hotcore_object_field(&vm, node, "id", &field, &error), "at the top of a deep class");
    hotcore_bound_field id;
    OK(hotcore_field_bind(&id, &vm, deep, "id", &error));
    ROW(hotcore_field_read(&vm, &id, node, &value, &error), "the same field, bound");
    ROW(hotcore_klass_name(&vm, klass, text, sizeof text, &error), "7 letters");
    ROW(hotcore_klass_name(&vm, deep, text, sizeof text, &error), "50 letters");
    ROW(hotcore_klass_super(&vm, klass, &address, &error), "");
    ROW(hotcore_klass_is_subtype(&vm, klass, root, &answer, &error), "a class 3 up");
    ROW(hotcore_klass_is_subtype(&vm, deep, root, &answer, &error), "the top of a deep class");
    ROW(hotcore_array_shape(&vm, ints, &array, &error), "");
    ROW(hotcore_array_element(&vm, ints, 1, &value, &error), "");
    ROW(hotcore_value_text(&value, text, sizeof text, &error), "an int");
    ROW(hotcore_string_text(&vm, string, text, sizeof text, &error), "11 units");
    ROW(hotcore_string_text(&vm, LONG_STRING, text, sizeof text, &error), "the longest string");
    ROW(hotcore_read_raw(NULL, (uint64_t)&owl, &address, 8) ? HOTCORE_STATUS_OK : HOTCORE_STATUS_MEMORY, "");
}

static void nodes(const char *label, const char *name) {
    static hotcore_edge edges[16];
    uint64_t node = address_of(label), class;
    int32_t id;
    size_t count;
    ROW(hotcore_node_class(&vm, node, &class, &error), name);
    ROW(hotcore_node_id(&vm, node, &id, &error), name);
    ROW(hotcore_node_name(&vm, node, text, sizeof text, &error), name);
    ROW(hotcore_node_edges(&vm, node, edges, 16, &count, &error), name);
}

static void tables_and_kinds(void) {
    hotcore_tables tables;
    hotcore_row found;
    OK(hotcore_vm_tables(&vm, &tables, &error));
    ROW(hotcore_tables_find(&tables, HOTCORE_ROW_KIND_OFFSET, "Klass::_name", &found, &error), "an offset");
    ROW(hotcore_tables_find(&tables, HOTCORE_ROW_KIND_FLAG, "UseAdaptiveSizePolicyWithSystemGC", &found, &error), "the last flag");

    hotcore_bits word = {HOTCORE_KIND_WORD, 0, 7}, quad = {HOTCORE_KIND_QUAD, 0x40008UL << 44, 0};
    hotcore_facts facts;
    hotcore_modes modes = {0};
    hotcore_outcome outcome;
    ROW(hotcore_kind_facts(HOTCORE_KIND_QUAD, &facts, &error), "");
    ROW(hotcore_apply("add", &word, &word, modes, &outcome, &error), "add of WORD");
    hotcore_op add;
    OK(hotcore_op_bind(&add, "add", &error));
    ROW(hotcore_op_apply(&add, &word, &word, modes, &outcome, &error), "the same, bound");
    ROW(hotcore_apply("div", &quad, &quad, modes, &outcome, &error), "div of QUAD");
}

static void frames(size_t slots, const char *size) {
    static hotcore_descriptor descriptor;
    static hotcore_cell cells[256 + 1];
    hotcore_stack stack;
    hotcore_tagged value = {HOTCORE_SLOT_KIND_INT, 7};
    size_t slot;
    uint64_t bits;
    OK(hotcore_descriptor_init(&descriptor, &error));
    OK(hotcore_stack_init(&stack, cells, 256 + 1, &error));
    for (size_t id = 1; id < slots; id++)
        OK(hotcore_descriptor_slot(&descriptor, id, value.kind, &slot, &error));
    ROW(hotcore_descriptor_slot(&descriptor, slots, value.kind, &slot, &error), size);
    ROW(hotcore_frame_push(&stack, &descriptor, &value, 1, &error), size);
    ROW(hotcore_frame_argument(&stack, 0, &value, &error), size);
    ROW(hotcore_frame_set(&stack, slot, value, &error), size);
    ROW(hotcore_frame_get(&stack, slot, value.kind, &bits, &error), size);
    ROW(hotcore_frame_value(&stack, slot, &value, &error), size);
    ROW(hotcore_frame_pop(&stack, &error), size);
}

int main(void) {
    OK(hotcore_open_snapshot(&vm, snapshot, snapshot_end - snapshot, segments, 4096, &error));
    objects();
    nodes("graph.fib.1", "Parameter");
    nodes("graph.fib.17", "InvokeWithException");
    tables_and_kinds();
    frames(2, "2 slots");
    frames(64, "64 slots");

    uint64_t frame = address_of("frame");
    hotcore_truffle_slot slot, all[8];
    size_t count;
    ROW(hotcore_truffle_frame_slot(&vm, frame, 0, &slot, &error), "the first");
    ROW(hotcore_truffle_frame_slot(&vm, frame, 6, &slot, &error), "the seventh");
    ROW(hotcore_truffle_frame_slots(&vm, frame, all, 8, &count, &error), "all 8");
    return 0;
}
