package hotcore;

/** The CRC-32 of RFC 1952, a byte at a time. */
final class Crc {
    private static final int POLYNOMIAL = 0xedb88320;
    private static final int[] REMAINDERS = new int[256];

    static {
        for (int octet = 0; octet < REMAINDERS.length; octet++) {
            int remainder = octet;
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                remainder = remainder >>> 1 ^ (remainder & 1) * POLYNOMIAL;
            }
            REMAINDERS[octet] = remainder;
        }
    }

    private Crc() {}

    static int update(int crc, int octet) {
        return ~(REMAINDERS[(~crc ^ octet) & 0xff] ^ ~crc >>> Byte.SIZE);
    }

    static int update(int crc, byte[] bytes, int start, int length) {
        for (int at = start; at < start + length; at++) {
            crc = update(crc, bytes[at]);
        }
        return crc;
    }
}
