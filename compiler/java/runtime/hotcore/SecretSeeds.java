package hotcore;

import java.security.SecureRandomSpi;

/** The bytes of a {@code SecureRandom}. They are the host's seeds, if the host says that nobody can guess those. */
final class SecretSeeds extends SecureRandomSpi {
    private static final long serialVersionUID = 1L;
    private static final String PROMISE = "hotcore.secretSeeds";

    @Override
    protected void engineNextBytes(byte[] bytes) {
        if (!Boolean.getBoolean(PROMISE)) {
            throw new UnsatisfiedLinkError("SecureRandom needs seeds that nobody can guess: if the host's are, set the"
                    + " property " + PROMISE + "=true");
        }
        long bits = 0;
        for (int at = 0; at < bytes.length; at++) {
            bits = at % Long.BYTES == 0 ? Machine.seed() : bits >>> Byte.SIZE;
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
