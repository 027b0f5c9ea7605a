/* A C firmware with its own start-up code, which uses each part of libhotcore.a. */
#include "support.h"

static hotcore_vm vm;
static hotcore_segment segments[4096];

static void check_tables(const hotcore_tables *tables, bool is_const) {
    static const char *const kinds[] = {"offset", "static", "type", "constant", "flag"};
    row it;
    hotcore_row found;
    int line = 0;
    /* Each search reads the tables from the top, so this takes a sample. */
    for (const char *rows = vmstructs_tsv; next_row(&rows, &it);) {
        if (line++ % 40) continue;
        uint32_t kind = 0;
        while (!same(kinds[kind], it.column[0])) CHECK(++kind < 5);
        if (is_const && (kind == HOTCORE_ROW_KIND_STATIC || kind == HOTCORE_ROW_KIND_FLAG)) continue;
        OK(hotcore_tables_find(tables, kind, it.column[1], &found, &error));
        CHECK(found.number == number(it.column[3]) && found.value == number(it.column[4]));
    }
    FAILS(hotcore_tables_find(tables, HOTCORE_ROW_KIND_OFFSET, "Klass::_owl", &found, &error),
          NOT_FOUND, "the tables have no offset Klass::_owl");
}

/* Stands for a debug port: finds an address through the core's ELF program headers. */
static bool read_core(void *core, uint64_t address, void *out, size_t size) {
    const uint64_t *words = core, *header = words + words[4] / 8;
    for (unsigned left = words[7] >> 48; left--; header += 7) {
        uint64_t type = header[0] >> 32, offset = address - header[2];
        if (type == 1 && offset < header[4])
            return hotcore_read_raw(NULL, (uintptr_t)core + header[1] + offset, out, size);
    }
    return false;
}

static void check_kinds(void) {
    row it;
    const char *rows = kinds_tsv;
    hotcore_facts facts, scalar;
    uint32_t kind = 0;
    for (next_row(&rows, &it); next_row(&rows, &it); kind++) {
        OK(hotcore_kind_facts(kind, &facts, &error));
        OK(hotcore_kind_facts(facts.scalar, &scalar, &error));
        CHECK(same(facts.name, it.column[0]) && facts.bytes == number(it.column[1]));
        CHECK(same(scalar.name, it.column[3]) && facts.lanes == number(it.column[4]));
        CHECK(facts.is_integer == same(it.column[5], "true"));
        CHECK(facts.is_float == same(it.column[6], "true"));
    }
    CHECK(kind == HOTCORE_KIND_V64_SINGLE + 1);
    FAILS(hotcore_kind_facts(kind, &facts, &error), ARGUMENT, "13 is no hotcore_kind");

    hotcore_bits a = {HOTCORE_KIND_WORD, 0, 0x7fffffff}, b = {HOTCORE_KIND_WORD, 0, 1};
    hotcore_modes modes = {0};
    hotcore_outcome outcome;
    unsigned long sum, codes, x = a.low, y = b.low;
    OK(hotcore_apply("add", &a, &b, modes, &outcome, &error));
#ifdef __arch64__
    __asm__("addcc %2, %3, %0; rd %%ccr, %1" : "=r"(sum), "=r"(codes) : "r"(x), "r"(y) : "cc");
    CHECK(outcome.value.low == sum && outcome.ccr == codes);
#else
    __asm__("addcc %2, %3, %0; rd %%psr, %1" : "=r"(sum), "=r"(codes) : "r"(x), "r"(y) : "cc");
    CHECK(outcome.value.low == sum && (outcome.ccr & 0xf) == (codes >> 20 & 0xf));
#endif
    hotcore_op subtract;
    OK(hotcore_op_bind(&subtract, "sub", &error));
    OK(hotcore_op_apply(&subtract, &a, &b, modes, &outcome, &error));
    CHECK(outcome.value.low == a.low - b.low);
    CHECK(hotcore_op_bind(&subtract, "subtract", NULL) == HOTCORE_STATUS_ARGUMENT);
    FAILS(hotcore_op_apply(&subtract, &a, &b, modes, &outcome, &error), ARGUMENT, "op is not initialised");
    b.low = 0;
    CHECK(hotcore_apply("div", &a, &b, modes, &outcome, NULL) == HOTCORE_STATUS_ARITHMETIC);

    /* GCC works this out. */
    static const union quad { long double value; uint64_t bits[2]; } folded = {1.0L / 3};
#ifdef __arch64__
    /* The library's _Qp_div works this out. */
    volatile long double one = 1;
    union quad third = {one / 3};
    CHECK(third.bits[0] == folded.bits[0] && third.bits[1] == folded.bits[1]);
#endif
    a = (hotcore_bits){HOTCORE_KIND_QUAD, 0x3fffULL << 48, 0};
    b = (hotcore_bits){HOTCORE_KIND_QUAD, 0x40008ULL << 44, 0};
    OK(hotcore_apply("div", &a, &b, modes, &outcome, &error));
    CHECK(outcome.value.high == folded.bits[0] && outcome.value.low == folded.bits[1]);
    modes.rounding = 2;
    OK(hotcore_apply("div", &a, &b, modes, &outcome, &error));
    CHECK(outcome.value.low == folded.bits[1] + 1);
}

static void check_frames(void) {
    static hotcore_descriptor descriptor;
    static hotcore_cell cells[16 + 1];
    hotcore_stack stack;
    hotcore_tagged value, seven = {HOTCORE_SLOT_KIND_INT, 7};
    size_t slot;
    uint64_t bits;
    OK(hotcore_descriptor_init(&descriptor, &error));
    OK(hotcore_descriptor_slot(&descriptor, 'x', HOTCORE_SLOT_KIND_INT, &slot, &error));
    OK(hotcore_stack_init(&stack, cells, 16 + 1, &error));
    OK(hotcore_frame_push(&stack, &descriptor, &seven, 1, &error));
    OK(hotcore_frame_argument(&stack, 0, &value, &error));
    OK(hotcore_frame_set(&stack, slot, value, &error));
    for (int depth = 0; depth < 6; depth++) OK(hotcore_frame_push(&stack, &descriptor, NULL, 0, &error));
    FAILS(hotcore_frame_push(&stack, &descriptor, NULL, 0, &error), FULL,
          "the stack is full: it holds 16 cells");
    OK(hotcore_frame_value(&stack, slot, &value, &error));
    CHECK(value.kind == HOTCORE_SLOT_KIND_OBJECT && value.bits == 0);
    for (int depth = 0; depth < 6; depth++) OK(hotcore_frame_pop(&stack, &error));
    OK(hotcore_frame_get(&stack, slot, HOTCORE_SLOT_KIND_INT, &bits, &error));
    CHECK(bits == 7);
    FAILS(hotcore_frame_get(&stack, slot, HOTCORE_SLOT_KIND_LONG, &bits, &error), WRONG_TYPE,
          "slot 0 holds Int, not Long");
}

static void check_refusals(void) {
    hotcore_header header;
    char small[12];
    FAILS(hotcore_object_header(NULL, 8, &header, &error), ARGUMENT, "vm is null");
    FAILS(hotcore_object_header(&vm, 8, NULL, &error), ARGUMENT, "out is null");
    FAILS(hotcore_object_header(&vm, 8, &header, &error), MEMORY, "address 0x10 is not mapped");
#ifndef __arch64__
    /* The low half of this address is that of `vm`. */
    CHECK(!hotcore_read_raw(NULL, (1ULL << 32) + (uintptr_t)&vm, small, 4));
#endif
    FAILS(hotcore_string_text(&vm, address_of("latin1"), small, sizeof small, &error), FULL,
          "the text buffer is full: it holds 12 bytes");
    CHECK(same(small, "Hedwig caf"));
    FAILS(hotcore_string_text(&vm, address_of("latin1"), small, 4, &error), FULL,
          "the text buffer is full: it holds 4 bytes");
    CHECK(same(small, "Hed"));

    hotcore_bound_field hoots;
    hotcore_value value;
    OK(hotcore_object_header(&vm, address_of("owl"), &header, &error));
    OK(hotcore_field_bind(&hoots, &vm, header.klass, "hoots", &error));
    CHECK(hotcore_field_read(&vm, &hoots, address_of("bird"), &value, NULL) == HOTCORE_STATUS_WRONG_TYPE);
    FAILS(hotcore_field_bind(&hoots, &vm, header.klass, "barks", &error), NOT_FOUND,
          "the class has no field barks");
    FAILS(hotcore_open_snapshot(&vm, snapshot, snapshot_end - snapshot, segments, 2, &error), FULL,
          "the segment table is full: it holds 2 segments");
    FAILS(hotcore_object_header(&vm, 8, &header, &error), ARGUMENT, "vm is not initialised");
}

/* firmware.ld does not name this section. */
__attribute__((section(".sbss"))) static int order;
extern char bss_start[], bss_end[];

__attribute__((constructor)) static void construct_last(void) { order = 10 * order + 3; }
__attribute__((constructor(1000))) static void construct_second(void) { order = 10 * order + 2; }
__attribute__((constructor(200))) static void construct_first(void) { order = 10 * order + 1; }

__attribute__((destructor(200))) static void destruct_last(void) { print(" frames agree\n"); }
__attribute__((destructor)) static void destruct_first(void) { print("Tables, kinds, long double and"); }

int main(void) {
    CHECK(order == 123);
    CHECK((uintptr_t)bss_start <= (uintptr_t)&order && (uintptr_t)&order < (uintptr_t)bss_end);

    hotcore_tables tables;
    OK(hotcore_tables_const(&tables, HOTCORE_ARCH_SPARC, 11, &error));
    check_tables(&tables, true);

    print("From a snapshot: ");
    OK(hotcore_open_snapshot(&vm, snapshot, snapshot_end - snapshot, segments, 4096, &error));
    OK(hotcore_vm_tables(&vm, &tables, &error));
    check_tables(&tables, false);
    check_heap(&vm);
    static hotcore_vm copy;
    copy = vm;
    check_refusals();
    print("From a copy of a vm that was then wiped: ");
    for (volatile char *byte = (char *)&vm; byte < (char *)(&vm + 1); byte++) *byte = 0;
    check_heap(&copy);

    print("Through a reader: ");
    OK(hotcore_tables_parse(&tables, vmstructs_tsv, vmstructs_tsv_end - vmstructs_tsv, &error));
    OK(hotcore_open_memory(&vm, HOTCORE_ARCH_SPARC, &tables, read_core, (void *)snapshot, &error));
    check_heap(&vm);

    check_kinds();
    check_frames();
    return 0;
}
