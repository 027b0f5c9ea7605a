/** Parses a GPS receiver's NMEA 0183 sentences, some of them damaged, into a fix. */
public final class Nmea {
    private static final int SENTENCES = 32;
    private static final int LONGEST = 82;
    /** Each # stands for a seeded digit. */
    private static final String[] FORMS = {
        "GPGGA,1#3#2#.##,4#1#.####,N,01#3#.####,E,1,0#,#.#,###.#,M,4#.#,M,,",
        "GPRMC,0#4#5#.##,A,3#2#.####,S,15#1#.####,W,##.#,1##.#,1#0424,,,A",
        "GPGSV,3,1,1#,0#,4#,1##,3#,1#,2#,0##,4#,2#,1#,2##,2#",
    };
    private static final int GGA = 'G' << 16 | 'G' << 8 | 'A';
    private static final int RMC = 'R' << 16 | 'M' << 8 | 'C';

    private static final class Fix {
        int time, latitude, longitude, satellites, altitude, speed, course;
    }

    private final byte[] text;
    private final int end;
    private int at;

    private Nmea(byte[] text, int end) {
        this.text = text;
        this.end = end;
    }

    private static int hexValue(int digit) {
        return digit <= '9' ? digit - '0' : digit - 'A' + 10;
    }

    /** Moves past the next comma, or up to the checksum. */
    private void skipField() {
        while (text[at] != '*') {
            if (text[at++] == ',') {
                return;
            }
        }
    }

    /** A field's number, times ten to the power of decimals. */
    private int number(int decimals) {
        int value = 0;
        while (text[at] >= '0' && text[at] <= '9') {
            value = value * 10 + text[at++] - '0';
        }
        if (text[at] == '.') {
            at++;
        }
        for (; decimals > 0; decimals--) {
            value *= 10;
            if (text[at] >= '0' && text[at] <= '9') {
                value += text[at++] - '0';
            }
        }
        skipField();
        return value;
    }

    /** Degrees and minutes and then a hemisphere, in ten-thousandths of a minute. */
    private int angle() {
        int value = number(4);
        int angle = value / 1000000 * 600000 + value % 1000000;
        boolean isNegative = text[at] == 'S' || text[at] == 'W';
        skipField();
        return isNegative ? -angle : angle;
    }

    private void readFields(Fix fix) {
        int type = text[at + 2] << 16 | text[at + 3] << 8 | text[at + 4];
        skipField();
        if (type == GGA) {
            fix.time = number(2);
            fix.latitude = angle();
            fix.longitude = angle();
            skipField();
            fix.satellites = number(0);
            skipField();
            fix.altitude = number(1);
        } else if (type == RMC) {
            fix.time = number(2);
            skipField();
            fix.latitude = angle();
            fix.longitude = angle();
            fix.speed = number(1);
            fix.course = number(1);
        }
    }

    /** Reads the next sentence whose checksum is right. Returns false if there is none. */
    private boolean next(Fix fix) {
        while (at < end) {
            if (text[at++] != '$') {
                continue;
            }
            int star = at, sum = 0;
            while (star < end && text[star] != '*') {
                sum ^= text[star++];
            }
            if (star - at >= 5 && end - star > 2
                    && sum == (hexValue(text[star + 1]) << 4 | hexValue(text[star + 2]))) {
                readFields(fix);
                at = star + 3;
                return true;
            }
        }
        return false;
    }

    private static byte hexDigit(int value) {
        return (byte) (value < 10 ? '0' + value : 'A' + value - 10);
    }

    /** Writes the sentences, and returns their length. */
    private static int receive(byte[] text) {
        int seed = 6, length = 0;
        for (int sentence = 0; sentence < SENTENCES; sentence++) {
            String form = FORMS[sentence % FORMS.length];
            int sum = sentence % 16 == 7 ? 1 : 0;
            text[length++] = '$';
            for (int i = 0; i < form.length(); i++) {
                int letter = form.charAt(i);
                if (letter == '#') {
                    seed = seed * 1664525 + 1013904223;
                    letter = '0' + (seed >>> 16) % 10;
                }
                text[length++] = (byte) letter;
                sum ^= letter;
            }
            text[length++] = '*';
            text[length++] = hexDigit(sum >> 4);
            text[length++] = hexDigit(sum & 15);
            text[length++] = '\r';
            text[length++] = '\n';
        }
        return length;
    }

    /** A hash of the fix after each sentence, so many times over. */
    public static long run(int rounds) {
        byte[] text = new byte[SENTENCES * LONGEST];
        int length = receive(text), hash = 0;
        Fix fix = new Fix();
        for (int round = 0; round < rounds; round++) {
            Nmea parser = new Nmea(text, length);
            while (parser.next(fix)) {
                hash = hash * 31 + fix.time + fix.latitude + fix.longitude + fix.satellites
                        + fix.altitude + fix.speed + fix.course;
            }
        }
        return hash;
    }
}
