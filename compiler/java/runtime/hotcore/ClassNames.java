package hotcore;

/** What can be told of a class from its name. */
final class ClassNames {
    private static final String PRIMITIVES = " boolean byte char short int long float double void ";

    private ClassNames() {}

    static boolean isPrimitive(Class<?> type) {
        return type.getSuperclass() == null && PRIMITIVES.contains(" ".concat(type.getName()).concat(" "));
    }

    /** javac names a nested class Outer$Inner, a local one Outer$1Local, an anonymous one Outer$1. */
    static String simple(Class<?> type) {
        String name = type.getName();
        int start = Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1;
        while (start < name.length() && name.charAt(start) >= '0' && name.charAt(start) <= '9') {
            start++;
        }
        return name.substring(start);
    }
}
