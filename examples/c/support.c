#include "support.h"

hotcore_error error;
static const char *last_row = "\n";

#ifdef __arch64__
#define UART_DATA 0x1fe020003f8UL
#define UART_STATUS (UART_DATA + 5)
#define UART_HAS_ROOM 0x20

/* ASI 0x15 reaches a device by its physical address. */
static void send(unsigned char byte) {
    unsigned status;
    do {
        __asm__ volatile("lduba [%1] 0x15, %0" : "=r"(status) : "r"(UART_STATUS));
    } while (!(status & UART_HAS_ROOM));
    __asm__ volatile("stba %0, [%1] 0x15" : : "r"(byte), "r"(UART_DATA));
}
#else
/* The APBUART of QEMU's leon3_generic. */
#define UART ((volatile struct { uint32_t data, status; } *)0x80000100)
#define UART_HAS_ROOM 4

static void send(unsigned char byte) {
    while (!(UART->status & UART_HAS_ROOM)) {}
    UART->data = byte;
}
#endif

void print(const char *text) {
    while (*text) send(*text++);
}

/* The closing word, on which `hotcore qemu` exits with this status. */
void finish(int status) {
    print("\xff.");
    send(status);
    for (;;) {}
}

void hotcore_panic(const char *message) {
    print(message);
    finish(101);
}

void check(bool holds, const char *what) {
    if (holds) return;
    print("failed: ");
    print(what);
    print("\nlast error: ");
    print(error.text);
    print("\nlast row: ");
    do send(*last_row); while (*last_row++ != '\n');
    finish(1);
}

bool same(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

void append(char *to, const char *text) {
    while (*to) to++;
    while ((*to++ = *text++)) {}
}

const char *decimal(int64_t value) {
    static char text[24];
    OK(hotcore_value_text(&(hotcore_value){value, 'J'}, text, sizeof text, &error));
    return text;
}

uint64_t number(const char *text) {
    if (*text == '-') return -number(text + 1);
    uint64_t value = 0, base = text[0] == '0' && text[1] == 'x' ? 16 : 10;
    for (text += base == 16 ? 2 : 0; *text; text++)
        value = value * base + (*text <= '9' ? *text - '0' : *text - 'a' + 10);
    return value;
}

bool next_row(const char **text, row *out) {
    const char *at = *text;
    if (!*at) return false;
    last_row = at;
    for (size_t index = 0; index < 7; index++) {
        size_t length = 0;
        for (; *at != '\t' && *at != '\n'; at++) {
            CHECK(length < sizeof out->column[0] - 1);
            out->column[index][length++] = *at;
        }
        out->column[index][length] = 0;
        at += *at == '\t';
    }
    while (*at++ != '\n') {}
    *text = at;
    return true;
}

/* GCC may call these. The library's own are private, so they do not clash. */
void *memset(void *to, int byte, size_t count) {
    for (volatile char *at = to; count--;) *at++ = byte;
    return to;
}

void *memcpy(void *to, const void *from, size_t count) {
    const char *next = from;
    for (volatile char *at = to; count--;) *at++ = *next++;
    return to;
}
