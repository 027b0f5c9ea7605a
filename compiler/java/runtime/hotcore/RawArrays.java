package hotcore;

/** Arrays as {@code Unsafe} sees them. */
final class RawArrays {
    /** The offset of an array's first element. */
    static final int BASE = 16;

    private RawArrays() {}

    static int index(long offset, int size) {
        return (int) (offset - BASE) / size;
    }

    static Object[] references(Object array) {
        if (!(array instanceof Object[])) {
            throw notAnArray();
        }
        return (Object[]) array;
    }

    /** A number of {@code size} bytes: any in a {@code byte[]}, or a whole {@code int} or {@code long}. */
    static long get(Object array, long offset, int size, boolean isBigEndian) {
        if (!(array instanceof byte[])) {
            return checkedSize(array, size) == Integer.BYTES ? ((int[]) array)[index(offset, size)]
                    : ((long[]) array)[index(offset, size)];
        }
        long bits = 0;
        for (int at = 0; at < size; at++) {
            bits = bits << Byte.SIZE | ((byte[]) array)[index(offset, 1) + (isBigEndian ? at : size - 1 - at)] & 0xff;
        }
        return bits;
    }

    static void put(Object array, long offset, int size, long bits, boolean isBigEndian) {
        if (array instanceof byte[]) {
            for (int at = 0; at < size; at++) {
                int index = index(offset, 1) + (isBigEndian ? size - 1 - at : at);
                ((byte[]) array)[index] = (byte) (bits >> Byte.SIZE * at);
            }
        } else if (checkedSize(array, size) == Integer.BYTES) {
            ((int[]) array)[index(offset, size)] = (int) bits;
        } else {
            ((long[]) array)[index(offset, size)] = bits;
        }
    }

    /** Returns {@code size}, after a check that it is that of the array's elements. */
    private static int checkedSize(Object array, int size) {
        if (size == Integer.BYTES && array instanceof int[] || size == Long.BYTES && array instanceof long[]) {
            return size;
        }
        throw notAnArray();
    }

    private static Error notAnArray() {
        return new UnsatisfiedLinkError("this use of Unsafe is outside the subset");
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
        return array instanceof double[] ? Double.doubleToRawLongBits(((double[]) array)[index(offset, Long.BYTES)])
                : get(array, offset, Long.BYTES, true);
    }
}
