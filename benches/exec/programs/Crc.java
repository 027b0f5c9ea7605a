/** CRC-32 by table, over packets of varied length. */
public final class Crc {
    private static final int BYTES = 4096;
    private static final int SHORTEST = 32;
    private static final int[] TABLE = new int[256];

    static {
        for (int n = 0; n < TABLE.length; n++) {
            int crc = n;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc & 1) != 0 ? crc >>> 1 ^ 0xedb88320 : crc >>> 1;
            }
            TABLE[n] = crc;
        }
    }

    private static int crc32(int previous, byte[] data, int offset, int length) {
        int crc = ~previous;
        for (int i = offset; i < offset + length; i++) {
            crc = TABLE[(crc ^ data[i]) & 0xff] ^ crc >>> 8;
        }
        return ~crc;
    }

    /** The checksum of a buffer's packets, so many times over. */
    public static long run(int rounds) {
        byte[] buffer = new byte[BYTES];
        int seed = 1, crc = 0;
        for (int i = 0; i < buffer.length; i++) {
            seed = seed * 1664525 + 1013904223;
            buffer[i] = (byte) (seed >>> 24);
        }
        for (int round = 0; round < rounds; round++) {
            for (int at = 0; at < buffer.length; ) {
                int length = Math.min(SHORTEST + (buffer[at] & 0xff), buffer.length - at);
                crc = crc32(crc, buffer, at, length);
                at += length;
            }
        }
        return crc & 0xffffffffL;
    }
}
