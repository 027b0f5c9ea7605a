/** Lossless packing of a sensor's samples: their differences, in Rice codes that adapt. */
public final class Rice {
    private static final int SAMPLES = 1024;
    /** A quotient this large is followed by the whole value. */
    private static final int ESCAPE = 12;
    private static final int VALUE_BITS = 17;

    private static final class BitWriter {
        private final byte[] bytes;
        private int length, pending, pendingBits;

        BitWriter(byte[] bytes) {
            this.bytes = bytes;
        }

        void write(int value, int bits) {
            pending = pending << bits | value;
            pendingBits += bits;
            while (pendingBits >= 8) {
                pendingBits -= 8;
                bytes[length++] = (byte) (pending >>> pendingBits);
            }
        }

        /** Fills the last byte, and returns the number of bytes. */
        int finish() {
            write(0, -pendingBits & 7);
            return length;
        }
    }

    private static int pack(short[] samples, byte[] packed) {
        BitWriter writer = new BitWriter(packed);
        int previous = 0, total = 16, count = 1;
        for (short sample : samples) {
            int difference = sample - previous;
            int value = difference >= 0 ? 2 * difference : -2 * difference - 1;
            int lowBits = 0;
            while (count << lowBits < total) {
                lowBits++;
            }
            int quotient = value >>> lowBits;
            if (quotient < ESCAPE) {
                writer.write(1, quotient + 1);
                writer.write(value & (1 << lowBits) - 1, lowBits);
            } else {
                writer.write(1, ESCAPE + 1);
                writer.write(value, VALUE_BITS);
            }
            total += value;
            if (++count == 32) {
                total /= 2;
                count /= 2;
            }
            previous = sample;
        }
        return writer.finish();
    }

    /** A hash of so many packed blocks. Each has one more spike than the last. */
    public static long run(int blocks) {
        short[] samples = new short[SAMPLES];
        byte[] packed = new byte[SAMPLES * 4];
        int seed = 23, level = 0, hash = 0;
        for (int i = 0; i < samples.length; i++) {
            seed = seed * 1664525 + 1013904223;
            level += seed >> (25 + i / 256);
            samples[i] = (short) level;
        }
        for (int block = 0; block < blocks; block++) {
            seed = seed * 1664525 + 1013904223;
            samples[(seed >>> 16) % SAMPLES] ^= 0x400;
            int length = pack(samples, packed);
            for (int i = 0; i < length; i++) {
                hash = hash * 31 + (packed[i] & 0xff);
            }
        }
        return hash;
    }
}
