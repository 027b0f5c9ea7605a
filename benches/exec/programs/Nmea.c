/* The peer of Nmea.java. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SENTENCES = 32, LONGEST = 82, FORMS = 3 };
enum { GGA = 'G' << 16 | 'G' << 8 | 'A', RMC = 'R' << 16 | 'M' << 8 | 'C' };

static const char *const forms[FORMS] = {
    "GPGGA,1#3#2#.##,4#1#.####,N,01#3#.####,E,1,0#,#.#,###.#,M,4#.#,M,,",
    "GPRMC,0#4#5#.##,A,3#2#.####,S,15#1#.####,W,##.#,1##.#,1#0424,,,A",
    "GPGSV,3,1,1#,0#,4#,1##,3#,1#,2#,0##,4#,2#,1#,2##,2#",
};

struct fix {
    int32_t time, latitude, longitude, satellites, altitude, speed, course;
};

struct parser {
    const char *at, *end;
};

static int hex_value(int digit)
{
    return digit <= '9' ? digit - '0' : digit - 'A' + 10;
}

static void skip_field(struct parser *p)
{
    while (*p->at != '*')
        if (*p->at++ == ',')
            return;
}

static int32_t number(struct parser *p, int decimals)
{
    int32_t value = 0;
    while (*p->at >= '0' && *p->at <= '9')
        value = value * 10 + *p->at++ - '0';
    if (*p->at == '.')
        p->at++;
    for (; decimals > 0; decimals--) {
        value *= 10;
        if (*p->at >= '0' && *p->at <= '9')
            value += *p->at++ - '0';
    }
    skip_field(p);
    return value;
}

static int32_t angle(struct parser *p)
{
    int32_t value = number(p, 4);
    int32_t angle = value / 1000000 * 600000 + value % 1000000;
    bool is_negative = *p->at == 'S' || *p->at == 'W';
    skip_field(p);
    return is_negative ? -angle : angle;
}

static void read_fields(struct parser *p, struct fix *fix)
{
    int type = p->at[2] << 16 | p->at[3] << 8 | p->at[4];
    skip_field(p);
    if (type == GGA) {
        fix->time = number(p, 2);
        fix->latitude = angle(p);
        fix->longitude = angle(p);
        skip_field(p);
        fix->satellites = number(p, 0);
        skip_field(p);
        fix->altitude = number(p, 1);
    } else if (type == RMC) {
        fix->time = number(p, 2);
        skip_field(p);
        fix->latitude = angle(p);
        fix->longitude = angle(p);
        fix->speed = number(p, 1);
        fix->course = number(p, 1);
    }
}

static bool next(struct parser *p, struct fix *fix)
{
    while (p->at < p->end) {
        if (*p->at++ != '$')
            continue;
        const char *star = p->at;
        int sum = 0;
        while (star < p->end && *star != '*')
            sum ^= *star++;
        if (star - p->at >= 5 && p->end - star > 2
            && sum == (hex_value(star[1]) << 4 | hex_value(star[2]))) {
            read_fields(p, fix);
            p->at = star + 3;
            return true;
        }
    }
    return false;
}

static char hex_digit(int value)
{
    return value < 10 ? '0' + value : 'A' + value - 10;
}

static char *receive(char *out)
{
    uint32_t seed = 6;
    for (unsigned sentence = 0; sentence < SENTENCES; sentence++) {
        int sum = sentence % 16 == 7;
        *out++ = '$';
        for (const char *form = forms[sentence % FORMS]; *form; form++) {
            char letter = *form;
            if (letter == '#') {
                seed = seed * 1664525 + 1013904223;
                letter = '0' + (seed >> 16) % 10;
            }
            *out++ = letter;
            sum ^= letter;
        }
        *out++ = '*';
        *out++ = hex_digit(sum >> 4);
        *out++ = hex_digit(sum & 15);
        *out++ = '\r';
        *out++ = '\n';
    }
    return out;
}

int64_t run(int rounds)
{
    static char text[SENTENCES * LONGEST];
    const char *end = receive(text);
    struct fix fix = {0};
    uint32_t hash = 0;
    for (int round = 0; round < rounds; round++) {
        struct parser parser = {text, end};
        while (next(&parser, &fix))
            hash = hash * 31 + fix.time + fix.latitude + fix.longitude + fix.satellites
                   + fix.altitude + fix.speed + fix.course;
    }
    return (int32_t)hash;
}
