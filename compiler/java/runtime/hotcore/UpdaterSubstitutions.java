package hotcore;

/** The atomic field updaters. The build puts an object in place of each call that names its field by constants. */
final class UpdaterSubstitutions {
    private static final String ATOMIC = "java.util.concurrent.atomic.Atomic";

    private UpdaterSubstitutions() {}

    @Substitute(value = ATOMIC + "IntegerFieldUpdater", method = "newUpdater")
    static Object ofInt(Class<?> holder, String name) {
        return onTheTarget();
    }

    @Substitute(value = ATOMIC + "LongFieldUpdater", method = "newUpdater")
    static Object ofLong(Class<?> holder, String name) {
        return onTheTarget();
    }

    @Substitute(value = ATOMIC + "ReferenceFieldUpdater", method = "newUpdater")
    static Object ofReference(Class<?> holder, Class<?> type, String name) {
        return onTheTarget();
    }

    static Object checked(Class<?> holder, Object object) {
        if (!holder.isInstance(object)) {
            throw new ClassCastException();
        }
        return object;
    }

    /** Only an initialiser that the build tries to run gets here, and is then left for the target. */
    private static native Object onTheTarget();
}
