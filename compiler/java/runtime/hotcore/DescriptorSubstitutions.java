package hotcore;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Objects;

/** File streams on the three standard descriptors, which programs use to get past {@code System}'s buffers. */
final class DescriptorSubstitutions {
    private static final String DESCRIPTOR = "java.io.FileDescriptor";
    private static final String INPUT = "java.io.FileInputStream";
    private static final String OUTPUT = "java.io.FileOutputStream";

    private static final class Standard {
        @Substitute(DESCRIPTOR) static final FileDescriptor in = blank();
        @Substitute(DESCRIPTOR) static final FileDescriptor out = blank();
        @Substitute(DESCRIPTOR) static final FileDescriptor err = blank();

        private static FileDescriptor blank() {
            return (FileDescriptor) Machine.newInstance(FileDescriptor.class);
        }
    }

    private DescriptorSubstitutions() {}

    @Alias(DESCRIPTOR) private static native boolean closed(FileDescriptor self);
    @Alias(DESCRIPTOR) private static native void closed(FileDescriptor self, boolean isClosed);
    @Alias(INPUT) private static native FileDescriptor fd(FileInputStream self);
    @Alias(INPUT) private static native void fd(FileInputStream self, FileDescriptor descriptor);
    @Alias(OUTPUT) private static native FileDescriptor fd(FileOutputStream self);
    @Alias(OUTPUT) private static native void fd(FileOutputStream self, FileDescriptor descriptor);

    @Substitute(value = DESCRIPTOR, method = "<clinit>")
    static void initialise() {
        // It would make the descriptors above.
    }

    @Substitute(value = INPUT, method = "<init>")
    static void construct(FileInputStream self, FileDescriptor descriptor) {
        fd(self, Objects.requireNonNull(descriptor));
    }

    @Substitute(value = OUTPUT, method = "<init>")
    static void construct(FileOutputStream self, FileDescriptor descriptor) {
        fd(self, Objects.requireNonNull(descriptor));
    }

    @Substitute(INPUT)
    static int read(FileInputStream self) throws IOException {
        return input(self).read();
    }

    @Substitute(INPUT)
    static int read(FileInputStream self, byte[] bytes) throws IOException {
        return read(self, bytes, 0, bytes.length);
    }

    @Substitute(INPUT)
    static int read(FileInputStream self, byte[] bytes, int start, int count) throws IOException {
        return input(self).read(bytes, start, count);
    }

    @Substitute(INPUT)
    static int available(FileInputStream self) throws IOException {
        return input(self).available();
    }

    @Substitute(INPUT)
    static void close(FileInputStream self) {
        closed(fd(self), true);
    }

    @Substitute(OUTPUT)
    static void write(FileOutputStream self, int octet) throws IOException {
        Machine.write(isError(self), octet);
    }

    @Substitute(OUTPUT)
    static void write(FileOutputStream self, byte[] bytes) throws IOException {
        write(self, bytes, 0, bytes.length);
    }

    @Substitute(OUTPUT)
    static void write(FileOutputStream self, byte[] bytes, int start, int count) throws IOException {
        Objects.checkFromIndexSize(start, count, bytes.length);
        Machine.write(isError(self), bytes, start, count);
    }

    @Substitute(OUTPUT)
    static void close(FileOutputStream self) {
        closed(fd(self), true);
    }

    private static StandardInput input(FileInputStream stream) throws IOException {
        requireOpen(fd(stream), fd(stream) == Standard.in);
        return new StandardInput();
    }

    private static boolean isError(FileOutputStream stream) throws IOException {
        requireOpen(fd(stream), fd(stream) != Standard.in);
        return fd(stream) == Standard.err;
    }

    private static void requireOpen(FileDescriptor descriptor, boolean suits) throws IOException {
        if (closed(descriptor) || !suits) {
            throw new IOException(suits ? "Stream Closed" : "Bad file descriptor");
        }
    }
}
