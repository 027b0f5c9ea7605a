package hotcore;

import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteOrder;
import jdk.internal.misc.Unsafe;

/** {@code Unsafe} and {@code VarHandle}, as the JDK uses them for speed and for safety among threads. */
final class UnsafeSubstitutions {
    private static final String UNSAFE = "jdk.internal.misc.Unsafe";
    private static final String HANDLES = "java.lang.invoke.MethodHandles";
    private static final String MAKER = "java.lang.invoke.VarHandles";
    private static final String LOOKUP = "java.lang.invoke.MethodHandles$Lookup";

    private UnsafeSubstitutions() {}

    @Alias(MAKER) private static native VarHandle makeArrayElementHandle(Class<?> type);
    @Alias(MAKER) private static native VarHandle byteArrayViewHandle(Class<?> type, boolean isBigEndian);

    @Substitute(value = UNSAFE, method = {"isBigEndian0", "unalignedAccess0"})
    static boolean isSo(Unsafe self) {
        return true;
    }

    @Substitute(UNSAFE)
    static int addressSize0(Unsafe self) {
        return Long.BYTES;
    }

    @Substitute(UNSAFE)
    static int arrayBaseOffset0(Unsafe self, Class<?> type) {
        return RawArrays.BASE;
    }

    @Substitute(UNSAFE)
    static int arrayIndexScale0(Unsafe self, Class<?> type) {
        return type == long[].class || type == double[].class ? Long.BYTES
                : type == char[].class || type == short[].class ? Short.BYTES
                : type == byte[].class || type == boolean[].class ? Byte.BYTES : Integer.BYTES;
    }

    @Substitute(UNSAFE)
    static long objectFieldOffset(Unsafe self, Class<?> holder, String name) {
        return Intrinsics.fieldOffset(holder, name);
    }

    /** With the next, this finds a field that only deserialisation sets. */
    @Substitute(value = "java.lang.Class", within = "java.util.Random")
    static Field getDeclaredField(Class<?> self, String name) {
        return null;
    }

    @Substitute(value = UNSAFE, method = "objectFieldOffset", within = "java.util.Random")
    static long unusedOffset(Unsafe self, Field field) {
        return 0;
    }

    @Substitute(UNSAFE)
    static void ensureClassInitialized(Unsafe self, Class<?> type) {
        Intrinsics.initialise(type);
    }

    @Substitute(value = UNSAFE, method = {"loadFence", "storeFence", "fullFence"})
    static void fence(Unsafe self) {
        // There is one thread.
    }

    @Substitute("java.util.concurrent.atomic.AtomicLong")
    static boolean VMSupportsCS8() {
        return true;
    }

    @Substitute(UNSAFE)
    static Object compareAndExchangeObject(Unsafe self, Object holder, long offset, Object expected, Object value) {
        Object seen = self.getObject(holder, offset);
        if (seen == expected) {
            self.putObject(holder, offset, value);
        }
        return seen;
    }

    @Substitute(UNSAFE)
    static boolean compareAndSetObject(Unsafe self, Object holder, long offset, Object expected, Object value) {
        return compareAndExchangeObject(self, holder, offset, expected, value) == expected;
    }

    @Substitute(UNSAFE)
    static int compareAndExchangeInt(Unsafe self, Object holder, long offset, int expected, int value) {
        int seen = self.getInt(holder, offset);
        if (seen == expected) {
            self.putInt(holder, offset, value);
        }
        return seen;
    }

    @Substitute(UNSAFE)
    static boolean compareAndSetInt(Unsafe self, Object holder, long offset, int expected, int value) {
        return compareAndExchangeInt(self, holder, offset, expected, value) == expected;
    }

    @Substitute(UNSAFE)
    static long compareAndExchangeLong(Unsafe self, Object holder, long offset, long expected, long value) {
        long seen = self.getLong(holder, offset);
        if (seen == expected) {
            self.putLong(holder, offset, value);
        }
        return seen;
    }

    @Substitute(UNSAFE)
    static boolean compareAndSetLong(Unsafe self, Object holder, long offset, long expected, long value) {
        return compareAndExchangeLong(self, holder, offset, expected, value) == expected;
    }

    @Substitute(UNSAFE)
    static byte compareAndExchangeByte(Unsafe self, Object holder, long offset, byte expected, byte value) {
        byte seen = self.getByte(holder, offset);
        if (seen == expected) {
            self.putByte(holder, offset, value);
        }
        return seen;
    }

    @Substitute(UNSAFE)
    static char getCharUnaligned(Unsafe self, Object array, long offset, boolean isBigEndian) {
        return (char) RawArrays.get(array, offset, Character.BYTES, isBigEndian);
    }

    @Substitute(UNSAFE)
    static void putCharUnaligned(Unsafe self, Object array, long offset, char value, boolean isBigEndian) {
        RawArrays.put(array, offset, Character.BYTES, value, isBigEndian);
    }

    @Substitute(UNSAFE)
    static short getShortUnaligned(Unsafe self, Object array, long offset, boolean isBigEndian) {
        return (short) RawArrays.get(array, offset, Short.BYTES, isBigEndian);
    }

    @Substitute(UNSAFE)
    static void putShortUnaligned(Unsafe self, Object array, long offset, short value, boolean isBigEndian) {
        RawArrays.put(array, offset, Short.BYTES, value, isBigEndian);
    }

    @Substitute(UNSAFE)
    static int getIntUnaligned(Unsafe self, Object array, long offset, boolean isBigEndian) {
        return (int) RawArrays.get(array, offset, Integer.BYTES, isBigEndian);
    }

    @Substitute(UNSAFE)
    static void putIntUnaligned(Unsafe self, Object array, long offset, int value, boolean isBigEndian) {
        RawArrays.put(array, offset, Integer.BYTES, value, isBigEndian);
    }

    @Substitute(UNSAFE)
    static long getLongUnaligned(Unsafe self, Object array, long offset, boolean isBigEndian) {
        return RawArrays.get(array, offset, Long.BYTES, isBigEndian);
    }

    @Substitute(UNSAFE)
    static void putLongUnaligned(Unsafe self, Object array, long offset, long value, boolean isBigEndian) {
        RawArrays.put(array, offset, Long.BYTES, value, isBigEndian);
    }

    /** A caller has its own loop for what is left over, unless its elements fill a word each. */
    @Substitute("jdk.internal.util.ArraysSupport")
    static int vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int scale) {
        return 1 << scale < Long.BYTES ? ~length : RawArrays.mismatch(a, aOffset, b, bOffset, length);
    }

    @Substitute(HANDLES)
    static Lookup lookup() {
        return (Lookup) Machine.newInstance(Lookup.class);
    }

    @Substitute(value = LOOKUP, method = "<clinit>")
    static void initialiseLookup() {
        // Its static fields serve only method handles.
    }

    @Substitute(value = "java.lang.invoke.VarForm", method = "<init>")
    static void constructForm(Object self, Class<?> handle, Class<?> receiver, Class<?> value, Class<?>[] others) {
        // The build finds the code of each access.
    }

    @Substitute(LOOKUP)
    static VarHandle findVarHandle(Lookup self, Class<?> holder, String name, Class<?> type) {
        return Intrinsics.fieldHandle(holder, name);
    }

    @Substitute(HANDLES)
    static Lookup privateLookupIn(Class<?> type, Lookup caller) {
        return caller;
    }

    @Substitute(HANDLES)
    static VarHandle arrayElementVarHandle(Class<?> type) {
        return makeArrayElementHandle(type);
    }

    @Substitute(HANDLES)
    static VarHandle byteArrayViewVarHandle(Class<?> type, ByteOrder order) {
        return byteArrayViewHandle(type, order == ByteOrder.BIG_ENDIAN);
    }
}
