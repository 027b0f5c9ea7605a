import java.lang.reflect.Array;

/** Live objects, and natives that allocate, for {@code benches/collector.rs} to count. */
public final class Collecting {
    private static final class Node {
        final Node left;
        final Node right;

        Node(int depth) {
            left = depth == 1 ? null : new Node(depth - 1);
            right = depth == 1 ? null : new Node(depth - 1);
        }

        int count() {
            return left == null ? 1 : 1 + left.count() + right.count();
        }
    }

    private static Node tree;
    private static Object[] arrays;
    private static Object last;

    private Collecting() {}

    /** Keeps a tree of 24-byte nodes. */
    public static void keepTree(int depth) {
        tree = new Node(depth);
    }

    /** Drops the tree, and returns how many nodes it had. */
    public static int dropTree() {
        int count = tree.count();
        tree = null;
        return count;
    }

    /** Keeps so many arrays of 16 bytes, in another. */
    public static void keepArrays(int count) {
        arrays = new Object[count];
        for (int i = 0; i < count; i++) {
            arrays[i] = new byte[16];
        }
    }

    public static int dropArrays() {
        int count = arrays.length;
        arrays = null;
        return count;
    }

    public static void clones(int count) {
        last = new int[4];
        for (int i = 0; i < count; i++) {
            last = ((int[]) last).clone();
        }
    }

    public static void newArrays(int count) {
        last = new Node[0];
        Class<?> element = last.getClass().getComponentType();
        for (int i = 0; i < count; i++) {
            last = Array.newInstance(element, 4);
        }
    }
}
