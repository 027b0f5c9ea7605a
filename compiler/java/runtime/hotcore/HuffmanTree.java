package hotcore;

import java.util.Arrays;

/** Chooses a code for the frequencies of symbols. It breaks ties as zlib does, so as to give a JVM's bytes. */
final class HuffmanTree {
    private final int leaves;
    /** By node: first the symbols, then each pair as it is joined. */
    private final int[] weights;
    private final int[] heights;
    private final int[] parents;
    /** A binary heap, from index 1, of the nodes that have no parent yet. */
    private final int[] heap;
    private int size;
    /** The nodes as they got parents, so from the lightest. */
    private final int[] joined;
    private int joinedCount;

    private HuffmanTree(int[] frequencies) {
        leaves = frequencies.length;
        weights = Arrays.copyOf(frequencies, 2 * leaves);
        heights = new int[2 * leaves];
        parents = new int[2 * leaves];
        joined = new int[2 * leaves];
        heap = new int[leaves + 1];
    }

    static HuffmanCode codeFor(int[] frequencies, int longest) {
        HuffmanTree tree = new HuffmanTree(frequencies);
        tree.plant();
        tree.join();
        return new HuffmanCode(tree.lengths(longest));
    }

    private void plant() {
        for (int symbol = 0; symbol < leaves; symbol++) {
            if (weights[symbol] != 0) {
                heap[++size] = symbol;
            }
        }
        // A complete code needs two symbols.
        while (size < 2) {
            int unused = size == 1 && heap[1] < 2 ? heap[1] + 1 : 0;
            weights[unused] = 1;
            heap[++size] = unused;
        }
        for (int place = size / 2; place > 0; place--) {
            sink(heap[place], place);
        }
    }

    private void join() {
        for (int pair = leaves; size > 1; pair++) {
            adoptLightest(pair);
            sink(heap[size--], 1);
            adoptLightest(pair);
            sink(pair, 1);
        }
    }

    private void adoptLightest(int pair) {
        int child = heap[1];
        joined[joinedCount++] = child;
        parents[child] = pair;
        weights[pair] += weights[child];
        heights[pair] = Math.max(heights[pair], heights[child] + 1);
    }

    private void sink(int node, int place) {
        for (int child = 2 * place; child <= size; place = child, child *= 2) {
            child += child < size && goesFirst(heap[child + 1], heap[child]) ? 1 : 0;
            if (goesFirst(node, heap[child])) {
                break;
            }
            heap[place] = heap[child];
        }
        heap[place] = node;
    }

    private boolean goesFirst(int node, int other) {
        return weights[node] == weights[other] ? heights[node] <= heights[other] : weights[node] < weights[other];
    }

    private byte[] lengths(int longest) {
        byte[] depths = new byte[weights.length];
        int[] counts = new int[longest + 1];
        int tooDeep = 0;
        for (int at = joinedCount - 1; at >= 0; at--) {
            int node = joined[at];
            tooDeep += depths[parents[node]] == longest ? 1 : 0;
            depths[node] = (byte) Math.min(depths[parents[node]] + 1, longest);
            counts[depths[node]] += node < leaves ? 1 : 0;
        }
        if (tooDeep > 0) {
            makeRoom(counts, tooDeep / 2);
            deal(counts, depths);
        }
        return Arrays.copyOf(depths, leaves);
    }

    /** Each step moves the deepest leaf that can go one level down, and puts a homeless one beside it. */
    private static void makeRoom(int[] counts, int homeless) {
        int longest = counts.length - 1;
        for (int step = 0; step < homeless; step++) {
            int depth = longest - 1;
            while (counts[depth] == 0) {
                depth--;
            }
            counts[depth]--;
            counts[depth + 1] += 2;
            counts[longest]--;
        }
    }

    /** Gives the longest codes to the rarest symbols. */
    private void deal(int[] counts, byte[] depths) {
        int depth = counts.length - 1;
        for (int at = 0; at < joinedCount; at++) {
            if (joined[at] < leaves) {
                while (counts[depth] == 0) {
                    depth--;
                }
                counts[depth]--;
                depths[joined[at]] = (byte) depth;
            }
        }
    }
}
