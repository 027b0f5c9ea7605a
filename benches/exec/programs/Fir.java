/** A low-pass FIR filter in Q15 fixed point, with a circular delay line. */
public final class Fir {
    private static final int SAMPLES = 1024;
    private static final short[] LOW_PASS = {
        -39, -67, -68, 0, 156, 324, 327, 0, -621, -1189, -1139, 0, 2249, 5022, 7322, 8216,
        7322, 5022, 2249, 0, -1139, -1189, -621, 0, 327, 324, 156, 0, -68, -67, -39,
    };

    private final short[] taps;
    private final short[] history;
    private int newest;

    private Fir(short[] taps) {
        this.taps = taps;
        history = new short[taps.length];
    }

    private short filter(short sample) {
        newest = (newest == 0 ? history.length : newest) - 1;
        history[newest] = sample;
        int sum = 1 << 14, tap = 0;
        for (int i = newest; i < history.length; i++) {
            sum += taps[tap++] * history[i];
        }
        for (int i = 0; i < newest; i++) {
            sum += taps[tap++] * history[i];
        }
        return (short) Math.max(Short.MIN_VALUE, Math.min(sum >> 15, Short.MAX_VALUE));
    }

    /** A hash of the output for so many blocks of noise. */
    public static long run(int blocks) {
        short[] input = new short[SAMPLES];
        int seed = 3, hash = 0;
        for (int i = 0; i < input.length; i++) {
            seed = seed * 1664525 + 1013904223;
            input[i] = (short) (seed >> 16);
        }
        Fir fir = new Fir(LOW_PASS);
        for (int block = 0; block < blocks; block++) {
            for (short sample : input) {
                hash = hash * 31 + fir.filter(sample);
            }
        }
        return hash;
    }
}
