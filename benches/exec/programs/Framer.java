/** A serial link's receiver: a state machine that finds checked frames in a noisy stream. */
public final class Framer {
    private static final int STREAM_BYTES = 4096;
    private static final int MOST_PAYLOAD = 32;
    private static final int START = 0x7e;
    private static final int ESCAPE = 0x7d;
    private static final int FLIP = 0x20;

    private enum State { IDLE, TYPE, LENGTH, PAYLOAD, ESCAPED, CHECK }

    private final byte[] payload = new byte[MOST_PAYLOAD];
    private State state = State.IDLE;
    private int type, length, received, sum, errors;

    private void store(int octet) {
        payload[received++] = (byte) octet;
        sum += octet;
        state = received == length ? State.CHECK : State.PAYLOAD;
    }

    /** Takes one byte, and says whether it completes a good frame. */
    private boolean accept(int octet) {
        switch (state) {
            case IDLE:
                if (octet == START) {
                    state = State.TYPE;
                }
                break;
            case TYPE:
                type = octet;
                sum = octet;
                state = State.LENGTH;
                break;
            case LENGTH:
                if (octet == 0 || octet > MOST_PAYLOAD) {
                    errors++;
                    state = State.IDLE;
                } else {
                    length = octet;
                    received = 0;
                    sum += octet;
                    state = State.PAYLOAD;
                }
                break;
            case PAYLOAD:
                if (octet == START) {
                    errors++;
                    state = State.TYPE;
                } else if (octet == ESCAPE) {
                    state = State.ESCAPED;
                } else {
                    store(octet);
                }
                break;
            case ESCAPED:
                store(octet ^ FLIP);
                break;
            case CHECK:
                state = State.IDLE;
                if ((sum + octet & 0xff) == 0) {
                    return true;
                }
                errors++;
                break;
        }
        return false;
    }

    /** Writes frames, an eighth of them damaged, with noise between. Returns their length. */
    private static int transmit(byte[] stream) {
        int seed = 8, at = 0;
        while (at + 2 * MOST_PAYLOAD + 5 <= stream.length) {
            seed = seed * 1664525 + 1013904223;
            int type = seed >>> 29, length = (seed >>> 20 & MOST_PAYLOAD - 1) + 1;
            int sum = type + length, start = at;
            stream[at++] = START;
            stream[at++] = (byte) type;
            stream[at++] = (byte) length;
            for (int i = 0; i < length; i++) {
                seed = seed * 1664525 + 1013904223;
                int octet = seed >>> 25;
                sum += octet;
                if (octet == START || octet == ESCAPE) {
                    stream[at++] = ESCAPE;
                    octet ^= FLIP;
                }
                stream[at++] = (byte) octet;
            }
            stream[at++] = (byte) -sum;
            stream[at++] = (byte) (seed >>> 16);
            if (type == 0) {
                stream[start + (seed >>> 12 & 3)] ^= 0x10;
            }
        }
        return at;
    }

    /** A hash of the frames and a count of the errors, over so many passes of the stream. */
    public static long run(int rounds) {
        byte[] stream = new byte[STREAM_BYTES];
        int size = transmit(stream), hash = 0;
        Framer framer = new Framer();
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < size; i++) {
                if (framer.accept(stream[i] & 0xff)) {
                    hash = hash * 31 + framer.type + (framer.payload[framer.length - 1] & 0xff);
                }
            }
        }
        return (long) framer.errors << 32 | hash & 0xffffffffL;
    }
}
