/** The block cipher Speck64/128 in CBC mode, over the packets of a radio link. */
public final class Speck {
    private static final int ROUNDS = 27;
    private static final int BLOCK = 8;
    private static final int PACKET = 128;

    private final int[] roundKeys = new int[ROUNDS];

    private Speck(int[] key) {
        int[] words = {key[1], key[2], key[3]};
        int roundKey = key[0];
        for (int i = 0; i < ROUNDS; i++) {
            roundKeys[i] = roundKey;
            int word = (Integer.rotateRight(words[i % 3], 8) + roundKey) ^ i;
            words[i % 3] = word;
            roundKey = Integer.rotateLeft(roundKey, 3) ^ word;
        }
    }

    private static int load(byte[] data, int at) {
        return data[at] & 0xff | (data[at + 1] & 0xff) << 8 | (data[at + 2] & 0xff) << 16
                | data[at + 3] << 24;
    }

    private static void store(byte[] data, int at, int word) {
        data[at] = (byte) word;
        data[at + 1] = (byte) (word >>> 8);
        data[at + 2] = (byte) (word >>> 16);
        data[at + 3] = (byte) (word >>> 24);
    }

    /** Encrypts whole blocks in place, and returns the last one. */
    private long encrypt(byte[] data, long vector) {
        int x = (int) (vector >>> 32), y = (int) vector;
        for (int at = 0; at < data.length; at += BLOCK) {
            y ^= load(data, at);
            x ^= load(data, at + 4);
            for (int roundKey : roundKeys) {
                x = (Integer.rotateRight(x, 8) + y) ^ roundKey;
                y = Integer.rotateLeft(y, 3) ^ x;
            }
            store(data, at, y);
            store(data, at + 4, x);
        }
        return (long) x << 32 | y & 0xffffffffL;
    }

    /** The last block, after a packet is encrypted so many times over. */
    public static long run(int packets) {
        int[] key = new int[4];
        byte[] packet = new byte[PACKET];
        int seed = 21;
        for (int i = 0; i < key.length; i++) {
            seed = seed * 1664525 + 1013904223;
            key[i] = seed;
        }
        for (int i = 0; i < packet.length; i++) {
            seed = seed * 1664525 + 1013904223;
            packet[i] = (byte) (seed >>> 24);
        }
        Speck cipher = new Speck(key);
        long last = 0;
        for (int i = 0; i < packets; i++) {
            last = cipher.encrypt(packet, last + i);
        }
        return last;
    }
}
