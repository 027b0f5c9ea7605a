package hotcore;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** {@code System.out} and {@code System.err}, during the build and in the image. */
final class Console extends PrintStream {
    private final boolean isError;
    /** The bytes so far of a character written as UTF-8. */
    private final byte[] character = new byte[4];
    private int length;

    Console(boolean isError) {
        super(OutputStream.nullOutputStream());
        this.isError = isError;
    }

    @Override
    public void print(String value) {
        Machine.print(isError, value == null ? "null" : value);
    }

    @Override
    public void print(long value) {
        Machine.print(isError, value);
    }

    @Override
    public void print(int value) {
        Machine.print(isError, (long) value);
    }

    @Override
    public void print(char value) {
        Machine.print(isError, value);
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
        print(String.format(format, arguments));
        return this;
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... arguments) {
        print(String.format(locale, format, arguments));
        return this;
    }

    /** The console is text, so bytes are decoded, and what is not UTF-8 prints as U+FFFD. */
    @Override
    public void write(int value) {
        if (length > 0 && (value & 0xc0) != 0x80) {
            printCharacter();
        }
        character[length++] = (byte) value;
        int leadingOnes = Integer.numberOfLeadingZeros(~character[0] << 24);
        if (length >= Math.min(leadingOnes, character.length)) {
            printCharacter();
        }
    }

    private void printCharacter() {
        print(new String(character, 0, length, StandardCharsets.UTF_8));
        length = 0;
    }

    @Override
    public void write(byte[] bytes, int start, int count) {
        for (int at = 0; at < count; at++) {
            write(bytes[start + at]);
        }
    }

    @Override
    public void flush() {
        // Nothing is held back.
    }

    @Override
    public void close() {
        // The console stays open.
    }
}
