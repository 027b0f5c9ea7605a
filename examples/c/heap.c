/* Decodes the heap, and compares it with the JVM's own account in objects.tsv. */
#include "support.h"

static char text[256];

uint64_t address_of(const char *label) {
    row it;
    for (const char *rows = objects_tsv;;) {
        CHECK(next_row(&rows, &it));
        if (same(it.column[0], "object") && same(it.column[1], label)) return number(it.column[3]);
    }
}

static hotcore_header header_of(const hotcore_vm *vm, uint64_t object) {
    hotcore_header header;
    OK(hotcore_object_header(vm, object, &header, &error));
    return header;
}

static bool is_named(const hotcore_vm *vm, uint64_t klass, const char *name) {
    OK(hotcore_klass_name(vm, klass, text, sizeof text, &error));
    return same(text, name);
}

static bool has_text(const hotcore_vm *vm, uint64_t string, const char *expected) {
    OK(hotcore_string_text(vm, string, text, sizeof text, &error));
    return same(text, expected);
}

/* A reference is written as "@label" or "a Class". */
static bool has_value(const hotcore_vm *vm, hotcore_value value, const char *expected) {
    if (expected[0] == '@') return value.bits == address_of(expected + 1);
    if (expected[0] == 'a') return is_named(vm, header_of(vm, value.bits).klass, expected + 2);
    OK(hotcore_value_text(&value, text, sizeof text, &error));
    return same(text, expected);
}

static void check_node(const hotcore_vm *vm, uint64_t node, row *it) {
    static hotcore_edge edges[16];
    char lists[2][256] = {"", ""};
    size_t count;
    uint64_t class;
    OK(hotcore_node_name(vm, node, text, sizeof text, &error));
    CHECK(same(text, it->column[2]));
    OK(hotcore_node_edges(vm, node, edges, 16, &count, &error));
    for (hotcore_edge *edge = edges; edge < edges + count; edge++) {
        char *list = lists[edge->is_successor];
        int32_t id = 0;
        if (edge->target) OK(hotcore_node_id(vm, edge->target, &id, &error));
        append(list, *list ? " " : "");
        append(list, edge->name);
        append(list, "=");
        append(list, edge->target ? decimal(id) : "null");
    }
    CHECK(same(lists[0], it->column[3]) && same(lists[1], it->column[4]));
    OK(hotcore_node_class(vm, node, &class, &error));
    append(it->column[1], ".class");
    CHECK(class == address_of(it->column[1]));
}

static void check_slot(const hotcore_vm *vm, uint64_t frame, const row *it) {
    static const char *const kinds[] = {"Illegal", "Object", "Long",    "Int",
                                        "Double",  "Float",  "Boolean", "Byte"};
    hotcore_truffle_slot slot, all[16];
    size_t position = number(it->column[2]), count;
    OK(hotcore_truffle_frame_slot(vm, frame, position, &slot, &error));
    OK(hotcore_truffle_frame_slots(vm, frame, all, 16, &count, &error));
    CHECK(position < count && all[position].identifier == slot.identifier);
    CHECK(all[position].value.kind == slot.value.kind && all[position].value.bits == slot.value.bits);
    CHECK(hotcore_truffle_frame_slots(vm, frame, all, count - 1, &count, NULL) == HOTCORE_STATUS_FULL);
    CHECK(has_text(vm, slot.identifier, it->column[3]) && same(kinds[slot.kind], it->column[4]));
    hotcore_value value = {slot.value.bits, "-LJIDFZB"[slot.value.kind]};
    bool is_string = value.descriptor == 'L' && value.bits;
    CHECK(is_string ? has_text(vm, value.bits, it->column[5]) : has_value(vm, value, it->column[5]));
}

/* False for a row that the C library has no function for. */
static bool check_row(const hotcore_vm *vm, row *it) {
    const char *what = it->column[0];
    if (same(what, "mirror") || same(what, "property")) return false;
    uint64_t at = address_of(it->column[1]);
    if (same(what, "object")) {
        CHECK(is_named(vm, header_of(vm, at).klass, it->column[2]));
    } else if (same(what, "hash")) {
        CHECK(header_of(vm, at).hash == number(it->column[2]));
    } else if (same(what, "string")) {
        CHECK(has_text(vm, at, it->column[2]));
    } else if (same(what, "field")) {
        hotcore_field field;
        OK(hotcore_object_field(vm, at, it->column[3], &field, &error));
        CHECK(is_named(vm, field.holder, it->column[2]) && field.offset == number(it->column[5]));
        CHECK(has_value(vm, field.value, it->column[6]));
        hotcore_bound_field bound;
        hotcore_value value;
        OK(hotcore_field_bind(&bound, vm, field.holder, it->column[3], &error));
        OK(hotcore_field_read(vm, &bound, at, &value, &error));
        CHECK(value.descriptor == field.value.descriptor && has_value(vm, value, it->column[6]));
    } else if (same(what, "array")) {
        hotcore_array array;
        OK(hotcore_array_shape(vm, at, &array, &error));
        CHECK(array.length == number(it->column[2]) && array.first_offset == number(it->column[3]));
        CHECK(array.element_size == number(it->column[4]));
        uint64_t end = array.first_offset + array.length * array.element_size;
        CHECK(header_of(vm, at).size == (end + 7) / 8 * 8);
    } else if (same(what, "element")) {
        hotcore_value value;
        OK(hotcore_array_element(vm, at, number(it->column[2]), &value, &error));
        CHECK(has_value(vm, value, it->column[3]));
    } else if (same(what, "node")) {
        check_node(vm, at, it);
    } else {
        CHECK(same(what, "slot"));
        check_slot(vm, at, it);
    }
    return true;
}

void check_heap(const hotcore_vm *vm) {
    row it;
    int64_t checked = 0;
    for (const char *rows = objects_tsv; next_row(&rows, &it);) checked += check_row(vm, &it);
    CHECK(checked > 0);

    uint64_t owl = header_of(vm, address_of("owl")).klass, bird;
    bool is_subtype;
    OK(hotcore_klass_super(vm, owl, &bird, &error));
    CHECK(is_named(vm, bird, "Zoo$Bird"));
    OK(hotcore_klass_is_subtype(vm, owl, bird, &is_subtype, &error));
    CHECK(is_subtype);
    OK(hotcore_klass_is_subtype(vm, bird, owl, &is_subtype, &error));
    CHECK(!is_subtype);
    CHECK(header_of(vm, address_of("inflated")).lock == HOTCORE_LOCK_INFLATED);
    print(decimal(checked));
    print(" rows of objects.tsv agree\n");
}
