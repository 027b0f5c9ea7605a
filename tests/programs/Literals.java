import java.util.Arrays;

/** Long array literals, which the build copies from ready arrays. */
public class Literals {
    private static long[] fresh() {
        return new long[] {0, 1, -1, 1L << 40, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, Opaque.of(17L), 18};
    }

    public static void main(String[] args) {
        fresh()[0] = 99;
        Show.values(fresh());
        Show.doubles(0, 1, -0.0, 0.5, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, Double.NaN);
        Show.floats(0, 1, 2, -0f, 0.5f, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, args.length > 0 ? 1 : 2);
        try {
            byte[] bytes = {-128, 127, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
            Object[] mixed = {"a", int[].class, "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", null};
            System.out.println(Arrays.toString(bytes) + Arrays.toString(mixed) + (mixed[0] == "a"));
            bytes[bytes.length]++;
        } catch (ArrayIndexOutOfBoundsException outside) {
            System.out.println(outside.getMessage());
        }
    }
}
