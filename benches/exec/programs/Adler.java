/** Adler-32, as in RFC 1950, over the pages of a flash image. */
public final class Adler {
    private static final int MODULUS = 65521;
    /** So many bytes cannot overflow the sums. */
    private static final int LONGEST_RUN = 3800;
    private static final int PAGE_BYTES = 8192;

    private int low = 1;
    private int high;

    private void update(byte[] data, int offset, int length) {
        int a = low, b = high;
        while (length > 0) {
            int count = Math.min(length, LONGEST_RUN);
            for (int i = 0; i < count; i++) {
                a += data[offset + i] & 0xff;
                b += a;
            }
            a %= MODULUS;
            b %= MODULUS;
            offset += count;
            length -= count;
        }
        low = a;
        high = b;
    }

    /** The checksum of so many pages, which differ in their first byte. */
    public static long run(int pages) {
        byte[] page = new byte[PAGE_BYTES];
        int seed = 2;
        for (int i = 0; i < page.length; i++) {
            seed = seed * 1664525 + 1013904223;
            page[i] = (byte) (seed >>> 24);
        }
        Adler sum = new Adler();
        for (int number = 0; number < pages; number++) {
            page[0] = (byte) number;
            sum.update(page, 0, page.length);
        }
        return (long) sum.high << 16 | sum.low;
    }
}
