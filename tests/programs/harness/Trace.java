/** What generated class hierarchies print with. It has no initialiser, and joins no strings. */
final class Trace {
    /** An object with a field to change. */
    static final class Box {
        int content;

        Box(int content) {
            this.content = content;
        }
    }

    private Trace() {}

    static void word(String word) {
        System.out.print(word);
        System.out.print(' ');
    }

    static int value(int value) {
        System.out.print(value);
        System.out.print(' ');
        return value;
    }

    static void state(int[] table, Box box) {
        value(table[0]);
        value(table[1]);
        value(box.content);
    }

    static void caught(Throwable thrown) {
        word(thrown.getClass().getName());
        // Whether a NoClassDefFoundError has a cause depends on the JVM's version.
        if (thrown.getCause() != null && !(thrown instanceof NoClassDefFoundError)) {
            caught(thrown.getCause());
        }
    }
}
