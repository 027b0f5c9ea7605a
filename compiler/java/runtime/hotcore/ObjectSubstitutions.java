package hotcore;

/** What every object has, and {@code arraycopy}. */
final class ObjectSubstitutions {
    private static final String OBJECT = "java.lang.Object";
    private static final String SYSTEM = "java.lang.System";

    private ObjectSubstitutions() {}

    @Substitute(OBJECT) static native Class<?> getClass(Object self);
    @Substitute(OBJECT) static native int hashCode(Object self);
    @Substitute(OBJECT) static native Object clone(Object self);
    @Substitute(SYSTEM) static native int identityHashCode(Object object);
    @Substitute(SYSTEM) static native void arraycopy(Object from, int start, Object to, int at, int length);

    @Substitute(value = OBJECT, method = {"notify", "notifyAll"})
    static void wake(Object self) {
        // No other thread waits.
    }
}
