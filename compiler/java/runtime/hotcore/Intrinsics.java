package hotcore;

import java.lang.invoke.VarHandle;

/** What substitutions cannot say in Java. The build puts nodes or a result in place of each call. */
final class Intrinsics {
    private Intrinsics() {}

    static native double sqrt(double value);

    static native double abs(double value);

    static native float abs(float value);

    static native long bits(double value);

    static native int bits(float value);

    static native double fromBits(long bits);

    static native float fromBits(int bits);

    /** {@code type} must be a constant. */
    static native void initialise(Class<?> type);

    /** This and the next work only in an initialiser that runs during the build. */
    static native long fieldOffset(Class<?> holder, String name);

    static native VarHandle fieldHandle(Class<?> holder, String name);
}
