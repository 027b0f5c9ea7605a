package hotcore;

import jdk.internal.misc.Unsafe;

/** Arrays of any type, as reflection and {@code Unsafe} see them. Offsets are those of the JVM that builds. */
final class RawArrays {
    private RawArrays() {}

    static int length(Object array) {
        if (!array.getClass().isArray()) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return array instanceof Object[] ? ((Object[]) array).length
                : array instanceof boolean[] ? ((boolean[]) array).length
                : array instanceof byte[] ? ((byte[]) array).length
                : array instanceof char[] ? ((char[]) array).length
                : array instanceof short[] ? ((short[]) array).length
                : array instanceof int[] ? ((int[]) array).length
                : array instanceof long[] ? ((long[]) array).length
                : array instanceof float[] ? ((float[]) array).length : ((double[]) array).length;
    }

    /** A number of {@code size} bytes in a {@code byte[]}. */
    static long get(Object array, long offset, int size, boolean isBigEndian) {
        long bits = 0;
        for (int at = 0; at < size; at++) {
            bits = bits << Byte.SIZE | ((byte[]) array)[index(offset) + (isBigEndian ? at : size - 1 - at)] & 0xff;
        }
        return bits;
    }

    static void put(Object array, long offset, int size, long bits, boolean isBigEndian) {
        for (int at = 0; at < size; at++) {
            ((byte[]) array)[index(offset) + (isBigEndian ? size - 1 - at : at)] = (byte) (bits >> Byte.SIZE * at);
        }
    }

    /** The first of {@code length} 64-bit words that differs, or -1. */
    static int mismatch(Object a, long aOffset, Object b, long bOffset, int length) {
        for (int at = 0; at < length; at++) {
            if (word(a, aOffset + (long) Long.BYTES * at) != word(b, bOffset + (long) Long.BYTES * at)) {
                return at;
            }
        }
        return -1;
    }

    private static long word(Object array, long offset) {
        int at = (int) ((offset - Unsafe.ARRAY_LONG_BASE_OFFSET) / Long.BYTES);
        return array instanceof long[] ? ((long[]) array)[at]
                : array instanceof double[] ? Double.doubleToRawLongBits(((double[]) array)[at])
                : get(array, offset, Long.BYTES, true);
    }

    private static int index(long offset) {
        return (int) (offset - Unsafe.ARRAY_BYTE_BASE_OFFSET);
    }
}
