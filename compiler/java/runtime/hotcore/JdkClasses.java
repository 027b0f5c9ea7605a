package hotcore;

/** The JDK's classes that cannot be named in source. */
final class JdkClasses {
    private JdkClasses() {}

    @OnHost
    static Class<?> named(String name) {
        return Class.forName(Object.class.getModule(), name);
    }
}
