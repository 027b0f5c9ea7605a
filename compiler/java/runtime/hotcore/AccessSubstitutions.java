package hotcore;

import jdk.internal.misc.Unsafe;

/**
 * The loads and stores of {@code Unsafe}, on arrays. With a constant offset of a field, the build puts a plain
 * access in place of the call.
 */
final class AccessSubstitutions {
    private static final String UNSAFE = "jdk.internal.misc.Unsafe";

    private AccessSubstitutions() {}

    @Substitute(value = UNSAFE, method = {"getObject", "getObjectVolatile"})
    static Object getObject(Unsafe self, Object array, long offset) {
        return RawArrays.references(array)[RawArrays.index(offset, Integer.BYTES)];
    }

    @Substitute(value = UNSAFE, method = {"putObject", "putObjectVolatile"})
    static void putObject(Unsafe self, Object array, long offset, Object value) {
        RawArrays.references(array)[RawArrays.index(offset, Integer.BYTES)] = value;
    }

    @Substitute(value = UNSAFE, method = {"getBoolean", "getBooleanVolatile"})
    static boolean getBoolean(Unsafe self, Object array, long offset) {
        return RawArrays.get(array, offset, Byte.BYTES, true) != 0;
    }

    @Substitute(value = UNSAFE, method = {"putBoolean", "putBooleanVolatile"})
    static void putBoolean(Unsafe self, Object array, long offset, boolean value) {
        RawArrays.put(array, offset, Byte.BYTES, value ? 1 : 0, true);
    }

    @Substitute(value = UNSAFE, method = {"getByte", "getByteVolatile"})
    static byte getByte(Unsafe self, Object array, long offset) {
        return (byte) RawArrays.get(array, offset, Byte.BYTES, true);
    }

    @Substitute(value = UNSAFE, method = {"putByte", "putByteVolatile"})
    static void putByte(Unsafe self, Object array, long offset, byte value) {
        RawArrays.put(array, offset, Byte.BYTES, value, true);
    }

    @Substitute(value = UNSAFE, method = {"getChar", "getCharVolatile"})
    static char getChar(Unsafe self, Object array, long offset) {
        return (char) RawArrays.get(array, offset, Character.BYTES, true);
    }

    @Substitute(value = UNSAFE, method = {"putChar", "putCharVolatile"})
    static void putChar(Unsafe self, Object array, long offset, char value) {
        RawArrays.put(array, offset, Character.BYTES, value, true);
    }

    @Substitute(value = UNSAFE, method = {"getShort", "getShortVolatile"})
    static short getShort(Unsafe self, Object array, long offset) {
        return (short) RawArrays.get(array, offset, Short.BYTES, true);
    }

    @Substitute(value = UNSAFE, method = {"putShort", "putShortVolatile"})
    static void putShort(Unsafe self, Object array, long offset, short value) {
        RawArrays.put(array, offset, Short.BYTES, value, true);
    }

    @Substitute(value = UNSAFE, method = {"getInt", "getIntVolatile"})
    static int getInt(Unsafe self, Object array, long offset) {
        return (int) RawArrays.get(array, offset, Integer.BYTES, true);
    }

    @Substitute(value = UNSAFE, method = {"putInt", "putIntVolatile"})
    static void putInt(Unsafe self, Object array, long offset, int value) {
        RawArrays.put(array, offset, Integer.BYTES, value, true);
    }

    @Substitute(value = UNSAFE, method = {"getLong", "getLongVolatile"})
    static long getLong(Unsafe self, Object array, long offset) {
        return RawArrays.get(array, offset, Long.BYTES, true);
    }

    @Substitute(value = UNSAFE, method = {"putLong", "putLongVolatile"})
    static void putLong(Unsafe self, Object array, long offset, long value) {
        RawArrays.put(array, offset, Long.BYTES, value, true);
    }
}
