package hotcore;

import java.io.InputStream;
import java.util.Objects;

/** The bytes behind {@code System.in}. */
final class StandardInput extends InputStream {
    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int start, int count) {
        Objects.checkFromIndexSize(start, count, bytes.length);
        return count == 0 ? 0 : Machine.read(bytes, start, count);
    }

    @Override
    public int available() {
        return Machine.available();
    }
}
