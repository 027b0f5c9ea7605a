package hotcore;

import static hotcore.DeflateFormat.LONGEST_COPY;
import static hotcore.DeflateFormat.SHORTEST_COPY;
import static hotcore.DeflateFormat.WINDOW;

import java.util.Arrays;

/** The input around the place that is being compressed, with an index of where each three bytes were seen. */
final class SlidingWindow {
    /** With this many bytes ahead, more input could not change what is found. */
    static final int FULL_VIEW = LONGEST_COPY + SHORTEST_COPY + 1;
    static final int FARTHEST = WINDOW - FULL_VIEW;

    final byte[] bytes = new byte[2 * WINDOW];
    int position;
    int end;
    /** Where the block that is being collected starts. Negative if that has slid out. */
    int blockStart;
    /** How far back {@link #search} found its result. */
    int distance;

    /** The last place for each hash, and for each place the one before it. Zero stands for none. */
    private final char[] latest = new char[WINDOW];
    private final char[] earlier = new char[WINDOW];
    /** Places before this are in the index, or have been passed over. */
    private int indexed;

    int ahead() {
        return end - position;
    }

    /** Returns how many of the bytes there was room for. */
    int take(byte[] input, int start, int count) {
        if (position >= WINDOW + FARTHEST) {
            slide();
        }
        int taken = Math.min(count, bytes.length - end);
        if (taken > 0) {
            System.arraycopy(input, start, bytes, end, taken);
        }
        end += taken;
        return taken;
    }

    /** Makes sure that nothing refers to the bytes so far. */
    void forget() {
        Arrays.fill(latest, (char) 0);
        position = 0;
        end = 0;
        blockStart = 0;
        indexed = 0;
    }

    /** Indexes each place up to the current one, as far as three bytes are known. */
    void index() {
        for (int last = Math.min(position, end - SHORTEST_COPY); indexed <= last; indexed++) {
            int hash = bytes[indexed] << 10 ^ (bytes[indexed + 1] & 0xff) << 5 ^ bytes[indexed + 2] & 0xff;
            hash &= WINDOW - 1;
            earlier[indexed & WINDOW - 1] = latest[hash];
            latest[hash] = (char) indexed;
        }
    }

    /** Moves on, and leaves the places between out of the index, but for any that wait for more input. */
    void jump(int count) {
        position += count;
        indexed = Math.max(indexed, Math.min(position, end - (SHORTEST_COPY - 1)));
    }

    /**
     * The length of the longest copy for the current place, which is in the index, or zero if none is longer
     * than {@code best}. It looks at {@code tries} places at most, and stops at a length that is {@code enough}.
     */
    int search(int best, int tries, int enough) {
        int most = Math.min(LONGEST_COPY, ahead());
        int found = 0;
        int candidate = best < most ? earlier[position & WINDOW - 1] : 0;
        int oldest = Math.max(1, position - FARTHEST);
        while (candidate >= oldest && tries-- > 0 && found < Math.min(enough, most)) {
            if (bytes[candidate + best] == bytes[position + best]) {
                int length = 0;
                while (length < most && bytes[candidate + length] == bytes[position + length]) {
                    length++;
                }
                if (length > best) {
                    best = length;
                    found = length;
                    distance = position - candidate;
                }
            }
            candidate = earlier[candidate & WINDOW - 1];
            // Like zlib, take the farthest place only as a first try.
            oldest = Math.max(1, position - FARTHEST + 1);
        }
        return found;
    }

    private void slide() {
        System.arraycopy(bytes, WINDOW, bytes, 0, end - WINDOW);
        for (int at = 0; at < WINDOW; at++) {
            latest[at] = (char) Math.max(0, latest[at] - WINDOW);
            earlier[at] = (char) Math.max(0, earlier[at] - WINDOW);
        }
        position -= WINDOW;
        end -= WINDOW;
        blockStart -= WINDOW;
        indexed = Math.max(0, indexed - WINDOW);
    }
}
