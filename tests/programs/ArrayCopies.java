import java.util.Arrays;

/** System.arraycopy with overlap, bad ranges and store checks. */
public class ArrayCopies {
    private static void copy(Object from, int start, Object to, int at, int count) {
        try {
            System.arraycopy(from, start, to, at, count);
            System.out.println("copied");
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        int[] ints = {1, 2, 3, 4, 5, 6, 7};
        byte[] bytes = {1, 2, 3, 4, 5, 6, 7};
        long[] longs = {1, 2, 3, 4, 5, 6, 7};
        char[] chars = "abcdefg".toCharArray();
        String[] texts = {"a", "b", "c", "d", "e", "f", "g"};
        for (Object array : new Object[] {ints, bytes, longs, chars, texts}) {
            copy(array, 0, array, 1, 5);
            copy(array, 3, array, 0, 4);
        }
        System.out.println(Arrays.deepToString(new Object[] {ints, bytes, longs, chars, texts}));
        copy(ints, 7, ints, 7, 0);
        copy(ints, 8, ints, 0, 0);
        copy(ints, -1, ints, 0, 1);
        copy(ints, 0, ints, 0, -1);
        copy(ints, 1, ints, 1, Integer.MAX_VALUE);
        copy(ints, 0, longs, 0, 0);
        copy(ints, 0, texts, 0, 1);
        copy("no array", 0, ints, 0, 1);
        copy(ints, 0, 7, 0, 1);
        copy(texts, 0, "no array", 0, 1);
        copy("no array", 0, 7, 0, 1);
        copy(texts, 0, ints, 0, 1);
        copy(null, 0, ints, 0, 0);
        copy("no array", 0, null, 0, 0);
        copy(new Integer[] {null, 1}, 0, new String[2], 0, 2);
        copy(new Object[][] {texts, {}}, 0, new String[2][], 0, 2);
        copy(new int[][] {ints}, 0, new long[1][], 0, 1);
        copy(new Number[] {1}, 0, new Runnable[1], 0, 1);
        int[] edges = {Integer.MIN_VALUE, -1, 0, 2, 3, Integer.MAX_VALUE};
        for (Object[] pair : new Object[][] {{new boolean[2], new boolean[3]}, {new String[3], new Object[2]}}) {
            for (int start : edges) {
                for (int at : edges) {
                    for (int count : edges) {
                        copy(pair[0], start, pair[1], at, count);
                    }
                }
            }
        }
        copy(new Object[] {"x", null, 3, "y"}, 0, texts, 0, 4);
        System.out.println(Arrays.toString(Arrays.copyOf(texts, 8)));
        Show.type(Arrays.copyOfRange(texts, 1, 3));
        Show.flags(Arrays.equals(ints, ints.clone()), Arrays.equals(longs, new long[7]));
    }
}
