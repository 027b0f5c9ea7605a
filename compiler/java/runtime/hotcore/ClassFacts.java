package hotcore;

/** What the build works out about each class. A call loads a field, which the image's {@code Class} then has. */
final class ClassFacts {
    private ClassFacts() {}

    static native String binaryName(Class<?> type);

    static native String simpleName(Class<?> type);

    static native String canonicalName(Class<?> type);

    static native int modifiers(Class<?> type);

    static native boolean isPrimitive(Class<?> type);

    static native boolean isAnonymous(Class<?> type);

    static native boolean isLocal(Class<?> type);

    static native Class<?> superclass(Class<?> type);

    static native Class<?> element(Class<?> type);

    static native Class<?>[] interfaces(Class<?> type);

    static native Class<?> declaringClass(Class<?> type);

    static native Class<?> enclosingClass(Class<?> type);

    /** Whether a class C itself says {@code implements Comparable<C>}. */
    static native boolean isSelfComparable(Class<?> type);

    /** Null unless it is an enum. */
    static native EnumSource enumSource(Class<?> type);
}
