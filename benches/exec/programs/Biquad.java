/** An eighth-order low-pass filter in floats: four biquad sections, and a level meter. */
public final class Biquad {
    private static final int SAMPLES = 1024;
    /** The tangent of half the cut-off's angle. */
    private static final float CUT_OFF = 0.25f;
    /** One over each section's Q, for a Butterworth response. */
    private static final float[] DAMPING = {1.9616f, 1.6629f, 1.1111f, 0.3902f};

    /** One section, in transposed direct form II. */
    private static final class Section {
        private final float b0, b1, b2, a1, a2;
        private float z1, z2;

        Section(float k, float damping) {
            float scale = 1 / (1 + k * damping + k * k);
            b0 = k * k * scale;
            b1 = 2 * b0;
            b2 = b0;
            a1 = 2 * (k * k - 1) * scale;
            a2 = (1 - k * damping + k * k) * scale;
        }

        float step(float x) {
            float y = b0 * x + z1;
            z1 = b1 * x - a1 * y + z2;
            z2 = b2 * x - a2 * y;
            return y;
        }
    }

    private static void process(Section[] sections, float[] input, float[] output) {
        for (int i = 0; i < input.length; i++) {
            float sample = input[i];
            for (Section section : sections) {
                sample = section.step(sample);
            }
            output[i] = sample;
        }
    }

    /** The bits of the output's energy and peak, for so many blocks of noise. */
    public static long run(int blocks) {
        float[] input = new float[SAMPLES], output = new float[SAMPLES];
        int seed = 4;
        for (int i = 0; i < input.length; i++) {
            seed = seed * 1664525 + 1013904223;
            input[i] = (seed >> 16) / 32768f;
        }
        Section[] sections = new Section[DAMPING.length];
        for (int i = 0; i < sections.length; i++) {
            sections[i] = new Section(CUT_OFF, DAMPING[i]);
        }
        float energy = 0, peak = 0;
        for (int block = 0; block < blocks; block++) {
            process(sections, input, output);
            for (float sample : output) {
                energy += sample * sample;
                if (Math.abs(sample) > peak) {
                    peak = Math.abs(sample);
                }
            }
        }
        return (long) Float.floatToRawIntBits(energy) << 32 | Float.floatToRawIntBits(peak);
    }
}
