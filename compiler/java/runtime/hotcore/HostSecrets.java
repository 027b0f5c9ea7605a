package hotcore;

import java.security.SecureRandomSpi;

/** The bytes of a {@code SecureRandom}. They come straight from the host. */
final class HostSecrets extends SecureRandomSpi {
    private static final long serialVersionUID = 1L;

    @Override
    protected void engineNextBytes(byte[] bytes) {
        long bits = 0;
        for (int at = 0; at < bytes.length; at++) {
            bits = at % Long.BYTES == 0 ? Machine.secret() : bits >>> Byte.SIZE;
            bytes[at] = (byte) bits;
        }
    }

    @Override
    protected byte[] engineGenerateSeed(int length) {
        byte[] seed = new byte[length];
        engineNextBytes(seed);
        return seed;
    }

    @Override
    protected void engineSetSeed(byte[] seed) {
        // A seed may only add to the randomness, and each byte is fresh already.
    }
}
