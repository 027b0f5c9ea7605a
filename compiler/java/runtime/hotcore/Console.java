package hotcore;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Formatter;
import java.util.Locale;
import java.util.Objects;

/** {@code System.out} and {@code System.err}. The machine encodes their text, which keeps small images small. */
final class Console extends PrintStream {
    private boolean isError;
    private boolean isClosed;

    /** Never runs: {@code PrintStream}'s would put its buffers in the image. */
    private Console() {
        super(OutputStream.nullOutputStream());
    }

    @Alias("java.io.PrintStream")
    private static native void trouble(PrintStream self, boolean hasFailed);

    static Console of(boolean isError) {
        Console console = (Console) Machine.newInstance(Console.class);
        console.isError = isError;
        return console;
    }

    /** What is printed after {@link #close} is lost, and counts as an error. */
    private boolean isOpen() {
        if (isClosed) {
            trouble(this, true);
        }
        return !isClosed;
    }

    @Override
    public void print(String value) {
        if (isOpen()) {
            Machine.print(isError, value == null ? "null" : value);
        }
    }

    @Override
    public void print(long value) {
        if (isOpen()) {
            Machine.print(isError, value);
        }
    }

    @Override
    public void print(int value) {
        print((long) value);
    }

    @Override
    public void print(char value) {
        if (isOpen()) {
            Machine.print(isError, value);
        }
    }

    @Override
    public void print(boolean value) {
        print(value ? "true" : "false");
    }

    @Override
    public void print(float value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(double value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(char[] value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(Object value) {
        print(String.valueOf(value));
    }

    @Override
    public void println() {
        print('\n');
    }

    @Override
    public void println(String value) {
        print(value);
        println();
    }

    @Override
    public void println(long value) {
        print(value);
        println();
    }

    @Override
    public void println(int value) {
        print(value);
        println();
    }

    @Override
    public void println(char value) {
        print(value);
        println();
    }

    @Override
    public void println(boolean value) {
        print(value);
        println();
    }

    @Override
    public void println(float value) {
        print(value);
        println();
    }

    @Override
    public void println(double value) {
        print(value);
        println();
    }

    @Override
    public void println(char[] value) {
        print(value);
        println();
    }

    @Override
    public void println(Object value) {
        print(value);
        println();
    }

    @Override
    public PrintStream format(String format, Object... arguments) {
        return format(Locale.getDefault(Locale.Category.FORMAT), format, arguments);
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... arguments) {
        new Formatter((Appendable) this, locale).format(format, arguments);
        return this;
    }

    @Override
    public void write(int value) {
        if (isOpen()) {
            Machine.write(isError, value);
        }
    }

    @Override
    public void write(byte[] bytes, int start, int count) {
        Objects.checkFromIndexSize(start, count, bytes.length);
        if (isOpen()) {
            Machine.write(isError, bytes, start, count);
        }
    }

    @Override
    public void flush() {
        Machine.flush(isError);
    }

    @Override
    public void close() {
        flush();
        isClosed = true;
    }
}
