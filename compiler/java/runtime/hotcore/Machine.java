package hotcore;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/** The machine's natives that the JDK does not declare. A body here runs only during the build. */
final class Machine {
    /** Where class initialisers print: standard output is kept for the build's own report. */
    private static final PrintStream HOST = new PrintStream(new FileOutputStream(FileDescriptor.err), true);

    private Machine() {}

    static native Object newInstance(Class<?> type);

    static void print(boolean isError, String text) {
        HOST.print(text);
    }

    static void print(boolean isError, long number) {
        HOST.print(number);
    }

    static void print(boolean isError, char character) {
        HOST.print(character);
    }
}
